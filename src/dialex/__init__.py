"""Parallel sentences and lexicons for dialects. docs/python.md shows the API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from dialex.errors import DialexError, DialexWarning
    from dialex.exports import export
    from dialex.judging.exporting import export_sheets
    from dialex.judging.importing import import_sheets
    from dialex.judging.model_comparison import compare_models
    from dialex.judging.threshold_choice import calibrate
    from dialex.lexicon.comparison import compare
    from dialex.lexicon.lookup import lookup
    from dialex.lexicon.pipeline import align
    from dialex.lexicon.scoring import score_words
    from dialex.mining.pipeline import mine
    from dialex.mining.scoring import score_pairs
    from dialex.mt.adapting.adaptation import adapt
    from dialex.mt.dialectness import dialectness
    from dialex.mt.evaluation import evaluate, write_sources
    from dialex.normalizing.texts import normalize
    from dialex.report.evaluation import write_evaluation
    from dialex.report.page import write_report
    from dialex.running import run
    from dialex.workspace.folder import Workspace

# Imported on first use, so that `import dialex` costs nothing.
_HOMES = {
    "DialexError": "errors",
    "DialexWarning": "errors",
    "Workspace": "workspace.folder",
    "adapt": "mt.adapting.adaptation",
    "normalize": "normalizing.texts",
    "align": "lexicon.pipeline",
    "compare": "lexicon.comparison",
    "export": "exports",
    "calibrate": "judging.threshold_choice",
    "compare_models": "judging.model_comparison",
    "export_sheets": "judging.exporting",
    "import_sheets": "judging.importing",
    "lookup": "lexicon.lookup",
    "mine": "mining.pipeline",
    "run": "running",
    "score_pairs": "mining.scoring",
    "score_words": "lexicon.scoring",
    "dialectness": "mt.dialectness",
    "evaluate": "mt.evaluation",
    "write_sources": "mt.evaluation",
    "write_evaluation": "report.evaluation",
    "write_report": "report.page",
}
__all__ = [
    "DialexError",
    "DialexWarning",
    "Workspace",
    "adapt",
    "align",
    "calibrate",
    "compare",
    "compare_models",
    "dialectness",
    "evaluate",
    "export",
    "export_sheets",
    "import_sheets",
    "lookup",
    "mine",
    "normalize",
    "run",
    "score_pairs",
    "score_words",
    "write_evaluation",
    "write_report",
    "write_sources",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'dialex' has no attribute {name!r}")
    return getattr(import_module(f"dialex.{_HOMES[name]}"), name)
