"""The `dialex` command. Commands import the library only when they run, so that --help answers at once."""

import atexit
import gc
import io
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, get_args

import typer
from typer.core import TyperCommand, TyperGroup

from dialex import __version__

from . import (
    adapting,
    covering,
    evaluating,
    judging,
    lexicon,
    looking_up,
    mining,
    normalizing,
    papers,
    results,
    sources,
    tagging,
)
from .calling import as_command
from .crediting import MisplacedError, in_library_order
from .options import data_flags


def _takes_path(annotation: Any) -> bool:
    return annotation is Path or any(map(_takes_path, get_args(annotation)))


class _Command(TyperCommand):
    def get_params(self, ctx: Any) -> Any:
        return _without_types_of_switches(super().get_params(ctx))

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        parsed: tuple[Any, list[str], list[Any]] = self.make_parser(ctx).parse_args(list(args))
        _, stray, used = parsed
        if self.name == "align" and stray and Path(stray[0]).exists():
            ctx.fail(
                f"Say what {stray[0]} is: each file needs its own --dialect-text, --dictionary or --bitext. "
                "--dialect-text also takes a folder."
            )
        for flag, times in Counter(used).items():
            if times > 1 and not flag.multiple and not getattr(flag, "is_flag", True):
                # A script may override a setting, but nobody means a file to be dropped.
                if _takes_path(self.callback.__annotations__[flag.name]):
                    ctx.fail(f"{flag.opts[0]} is given {times} times, but takes one. Leave out the others.")
                print(f"Note: {flag.opts[0]} is given {times} times, and the last one counts.", file=sys.stderr)
        rest = super().parse_args(ctx, args)
        if self.name == "align":
            try:
                ctx.params |= in_library_order([flag.name for flag in used], ctx.params)
            except MisplacedError as error:
                ctx.fail(str(error))
        return rest


class _Group(TyperGroup):
    def get_params(self, ctx: Any) -> Any:
        return _without_types_of_switches(super().get_params(ctx))


def _without_types_of_switches(parameters: list[Any]) -> list[Any]:
    """Typer would show `<bool>`, as if a switch took a value."""
    for switch in (parameter for parameter in parameters if getattr(parameter, "is_flag", False)):
        switch.metavar = ""
    return parameters


app = typer.Typer(
    cls=_Group,
    help="Make a dictionary of a dialect from its texts or its Wikipedia. Start with `dialex demo`.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
_SHARED_FLAGS: dict[object, Callable[..., None]] = {
    mining.run: mining.mining_flags,
    mining.mine: mining.mining_flags,
    evaluating.evaluate: data_flags,
    adapting.adapt: data_flags,
}
for command in (
    results.demo,
    mining.run,
    mining.mine,
    lexicon.align,
    sources.sources,
    mining.score,
    looking_up.lookup,
    looking_up.regions,
    covering.coverage,
    tagging.tag,
    lexicon.correct,
    lexicon.compare,
    judging.calibrate,
    evaluating.evaluate,
    papers.runs,
    papers.table,
    papers.figure,
    evaluating.dialectness,
    normalizing.normalize,
    adapting.adapt,
    results.describe,
    results.export,
    results.report,
    evaluating.setup_comet,
):
    app.command(cls=_Command)(as_command(command, _SHARED_FLAGS.get(command)))
annotate = typer.Typer(help="Send samples to judges, and take their answers back.", no_args_is_help=True)
annotate.command("export", cls=_Command)(as_command(judging.export))
annotate.command("import", cls=_Command)(as_command(judging.import_))
app.add_typer(annotate, name="annotate", cls=_Group)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"dialex {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    pass


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")  # Piped tables are UTF-8 on Windows too.
    gc.set_threshold(100_000, 100)  # A run makes many small objects with no cycles, not worth going through often.
    atexit.register(gc.freeze)  # Going through them all once more at the end takes a second.
    app()
