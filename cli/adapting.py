"""`dialex adapt`."""

from pathlib import Path
from shlex import quote
from typing import Annotated

import dialex

from . import options
from .options import DATA, flag
from .output import Call, print_dropped, print_table

_TRAINING = "Training"


def adapt(
    call: Call,
    model: Annotated[
        str, flag("--model NAME", "The translation model to start from.")
    ] = "facebook/nllb-200-distilled-600M",
    prompt: options.Prompt = None,
    mix: Annotated[bool, flag("--mix/--no-mix", "Train on standard sentences, too.", _TRAINING)] = True,
    standard_text: Annotated[
        Path | None, flag("--standard-text FILE", "More standard sentences to mix in.", DATA)
    ] = None,
    back_translate: Annotated[
        Path | None, flag("--back-translate FILE", "Target-language text to make pairs of first.", _TRAINING)
    ] = None,
    reverse_model: Annotated[
        str | None, flag("--reverse-model NAME", "For --back-translate. Default: --model.", _TRAINING)
    ] = None,
    epochs: Annotated[float, flag("--epochs N", "For each stage.", _TRAINING)] = 5,
    max_steps: Annotated[int | None, flag("--max-steps N", "For each stage.", _TRAINING)] = None,
    batch_size: Annotated[int, flag("--batch-size N", "Sentences a step.", _TRAINING)] = 16,
    learning_rate: Annotated[
        float | None, flag("--learning-rate X", "Default: 0.001 for T5, else 0.0001.", _TRAINING)
    ] = None,
    output: Annotated[Path | None, flag("--output -o DIR", "Default: adapted, in the workspace.")] = None,
) -> None:
    """Fine-tune a translation model on the dialect, and score it before and after."""
    from dialex.mt.scoring.metrics import TITLES

    adapted = dialex.adapt(**call.flags, progress=call.progress)
    record, stages = adapted.record, []
    call.end_if_json({"model": str(adapted.folder), **record})
    print("Sentences: " + ", ".join(f"{count:,} for {part}" for part, count in record["segments"].items()))
    for name, stage in record["stages"].items():
        loss = {point["step"]: point["loss"] for point in stage["development_loss"]}
        facts = (stage[key] for key in ("weights", "examples", "steps", "best_step"))
        stages.append([name, *facts, loss[0], loss[stage["best_step"]]])
    print_table(["Stage", "Weights", "Examples", "Steps", "Best step", "Development loss before", "After"], stages)
    print_dropped({"sentences": record["dropped"]})
    rows = [
        [
            f"{row['corpus']} {row['text']}".strip() + " COLLAPSED" * row["collapsed"],
            row["n"],
            TITLES[row["metric"]],
            row["before"],
            row["after"],
            "" if row["p"] is None else f"{row['p']:.2g}",
            "gold" if row["against"] == "gold" else "the base model's translation of the standard",
        ]
        for row in record["before_and_after"]
    ]
    print_table(["Text", "n", "Metric", "Before", "After", "p", "Against"], rows, "On held-out sentences", 1)
    print(f"\nThe model is in {adapted.folder}\nNext: dialex evaluate --model {quote(str(adapted.folder))}")
