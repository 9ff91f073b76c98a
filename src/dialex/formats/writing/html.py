"""Fill an HTML template so that users' text stays text."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def _environment(package: str) -> Any:
    import jinja2

    def load(name: str) -> str:
        other, _, name = name.rpartition("/")
        return (files(f"dialex.{other}" if other else package) / "assets" / name).read_text("utf-8")

    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(load),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters["count"] = "{:,}".format
    environment.filters["decimal"] = lambda value: "undefined" if value is None else f"{value:.2f}"
    return environment


def render(package: str, template: str, context: Mapping[str, Any]) -> str:
    """Values are escaped, and so is `|tojson` inside a script.

    Templates lie in `package`'s assets/. They may include another's as `folder/name`.
    """
    return str(_environment(package).get_template(template).render(context))
