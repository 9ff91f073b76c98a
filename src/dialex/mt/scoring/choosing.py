"""From the flags that name metrics to the metrics."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import get_args

from dialex.errors import InputError
from dialex.mt.data.choosing import Chosen
from dialex.mt.scoring.comet import COMET, Comet, warn_of_uncovered
from dialex.mt.scoring.metrics import Bleu, Chrf, Metric, MetricName, Ter
from dialex.mt.scoring.variants import VariantChrf, attested
from dialex.progress import Progress


def metrics_for(
    names: Sequence[str],
    chosen: Chosen,
    to: str,
    comet_model: str | None,
    with_source: bool,
    fresh: bool,
    progress: Progress,
) -> Callable[[Sequence[str]], list[Metric]]:
    """What can fail does so now. The metrics themselves follow from the references, whose script decides what a word
    is, and those may be translations that are still to be made."""
    is_turned = chosen.dataset.into_dialect
    if unknown := set(names) - set(get_args(MetricName)):
        raise InputError(f"There is no metric {min(unknown)!r}. Choose from {', '.join(get_args(MetricName))}.")
    if (with_source or comet_model) and "comet" not in names:
        raise InputError("--with-source and --comet-model are for COMET. Add --metric comet.")
    if with_source and chosen.dataset.kind == "references":
        raise InputError("--with-source needs the sources. Name their file as DATA.")
    if "chrf-variants" in names and not is_turned:
        raise InputError("chrf-variants is for translating into the dialect. Give --to the dialect's code.")
    names = list(dict.fromkeys(names or ["bleu", "chrf", *["chrf-variants"] * is_turned]))
    makers: dict[str, Callable[[Sequence[str]], Metric]] = {"bleu": Bleu, "ter": Ter}
    makers |= {"chrf": lambda _: Chrf(), "chrf++": lambda _: Chrf(word_order=2)}
    if "comet" in names:
        warn_of_uncovered(chosen.dataset, to, with_source)
        comet = Comet(comet_model or COMET, with_source, fresh, progress)
        makers["comet"] = lambda _: comet
    if "chrf-variants" in names:
        variants = partial(VariantChrf, *attested(chosen, progress))
        makers["chrf-variants"] = lambda _: variants()
    return lambda references: [makers[name](references) for name in names]
