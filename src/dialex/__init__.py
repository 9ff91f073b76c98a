"""Parallel sentences and lexicons for dialects. docs/python.md shows the API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from dialex.collecting import sources as sources
    from dialex.errors import DialexError as DialexError
    from dialex.errors import DialexWarning as DialexWarning
    from dialex.exports import export as export
    from dialex.judging.exporting import export_sheets as export_sheets
    from dialex.judging.importing import import_sheets as import_sheets
    from dialex.judging.model_comparison import compare_models as compare_models
    from dialex.judging.threshold_choice import calibrate as calibrate
    from dialex.lexicon.comparing.comparison import compare as compare
    from dialex.lexicon.covering.coverage import coverage as coverage
    from dialex.lexicon.editing.correcting import correct as correct
    from dialex.lexicon.entries.scoring import score_words as score_words
    from dialex.lexicon.pipeline import align as align
    from dialex.lexicon.querying.lookup import lookup as lookup
    from dialex.lexicon.querying.regional import regions as regions
    from dialex.lexicon.tagging.texts import tag as tag
    from dialex.mining.pipeline import mine as mine
    from dialex.mining.scoring import score_pairs as score_pairs
    from dialex.mt.adapting.adaptation import adapt as adapt
    from dialex.mt.dialectness import dialectness as dialectness
    from dialex.mt.evaluation import evaluate as evaluate
    from dialex.mt.evaluation import write_sources as write_sources
    from dialex.normalizing.texts import load_normalizer as load_normalizer
    from dialex.normalizing.texts import normalize as normalize
    from dialex.report.comparison import write_comparison as write_comparison
    from dialex.report.evaluation import write_evaluation as write_evaluation
    from dialex.report.page import write_report as write_report
    from dialex.report.papers import figure as figure
    from dialex.report.papers import runs as runs
    from dialex.report.papers import table as table
    from dialex.running import run as run
    from dialex.workspace.folder import Workspace as Workspace
    from dialex.workspace.publication import describe as describe

# Imported on first use, so that `import dialex` costs nothing.
_HOMES = {
    "DialexError": "errors",
    "DialexWarning": "errors",
    "Workspace": "workspace.folder",
    "adapt": "mt.adapting.adaptation",
    "load_normalizer": "normalizing.texts",
    "normalize": "normalizing.texts",
    "align": "lexicon.pipeline",
    "compare": "lexicon.comparing.comparison",
    "correct": "lexicon.editing.correcting",
    "coverage": "lexicon.covering.coverage",
    "tag": "lexicon.tagging.texts",
    "describe": "workspace.publication",
    "regions": "lexicon.querying.regional",
    "export": "exports",
    "calibrate": "judging.threshold_choice",
    "compare_models": "judging.model_comparison",
    "export_sheets": "judging.exporting",
    "import_sheets": "judging.importing",
    "lookup": "lexicon.querying.lookup",
    "mine": "mining.pipeline",
    "run": "running",
    "score_pairs": "mining.scoring",
    "score_words": "lexicon.entries.scoring",
    "sources": "collecting",
    "dialectness": "mt.dialectness",
    "evaluate": "mt.evaluation",
    "write_sources": "mt.evaluation",
    "write_comparison": "report.comparison",
    "write_evaluation": "report.evaluation",
    "write_report": "report.page",
    "runs": "report.papers",
    "table": "report.papers",
    "figure": "report.papers",
}
__all__ = sorted(_HOMES)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'dialex' has no attribute {name!r}")
    return getattr(import_module(f"dialex.{_HOMES[name]}"), name)
