"""Fine-tune a translation model with the transformers trainer."""

import json
import math
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from dialex.errors import ModelError
from dialex.formats.writing.files import as_json, write_whole
from dialex.mt.systems.huggingface import LONGEST, Direction, Model
from dialex.neural.loading import gpu
from dialex.progress import Progress

_MOST_STEPS_BETWEEN_CHECKS = 500
HISTORY = "history.json"


class Example(NamedTuple):
    source: str
    target: str
    twin: str = ""
    """The standard sentence of which the target is the base model's translation. Empty for any other target."""


class Stage(NamedTuple):
    step: str
    model: Model
    direction: Direction
    examples: Sequence[Example]
    development: Sequence[Example]
    encoder_only: bool = False
    teacher: Model | None = None
    """The base model, if all targets are its own."""


@dataclass(frozen=True)
class Schedule:
    epochs: float
    max_steps: int | None
    batch_size: int
    learning_rate: float
    seed: int


def _encoded(stage: Stage, examples: Sequence[Example]) -> list[dict[str, list[int]]]:
    sources, targets, twins = map(list, zip(*examples, strict=True))
    encode = partial(stage.model.encode, direction=stage.direction, truncation=True, max_length=LONGEST)
    batch = dict(encode(sources, text_target=targets)) | ({"twin": encode(twins)["input_ids"]} if stage.teacher else {})
    return [dict(zip(batch, values, strict=True)) for values in zip(*batch.values(), strict=True)]


def _freeze_all_but_encoder_layers(network: Any) -> None:
    encoder = network.get_encoder()
    learning = set(encoder.parameters()) - set(encoder.get_input_embeddings().parameters())
    for parameter in set(network.parameters()) - learning:
        parameter.requires_grad_(False)


def _last_checkpoint(folder: Path) -> str | None:
    """The trainer writes a checkpoint's state last, so one without it was cut off."""
    for checkpoint in sorted(folder.glob("checkpoint-*"), key=lambda path: -int(path.name.rpartition("-")[2])):
        with suppress(OSError, ValueError):
            json.loads((checkpoint / "trainer_state.json").read_bytes())
            return str(checkpoint)
        shutil.rmtree(checkpoint)
    return None


def fine_tune(stage: Stage, schedule: Schedule, folder: Path, progress: Progress) -> dict[str, Any]:
    """Leaves in `folder` the checkpoint with the lowest development loss. Goes on from what it finds there."""
    if not (folder / HISTORY).exists():
        try:
            history = _train(stage, schedule, folder, progress)
        except (RuntimeError, OSError) as error:
            raise ModelError(
                f"Training failed: {str(error)[:300]}. If memory ran out, lower --batch-size; if the disk is full, "
                "free some space. The same command goes on from the last checkpoint."
            ) from error
        write_whole(folder / HISTORY, as_json(history))
    shutil.rmtree(folder / "checkpoints", ignore_errors=True)
    return dict(json.loads((folder / HISTORY).read_bytes()))


def _train(stage: Stage, schedule: Schedule, folder: Path, progress: Progress) -> dict[str, Any]:
    import torch
    import transformers

    from dialex.mt.adapting.distilling import Distiller, TwinCollator

    step, model, direction, examples, development, encoder_only, teacher = stage

    class Report(transformers.TrainerCallback):  # type: ignore[misc]
        def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
            if state.global_step == state.max_steps:
                control.should_evaluate = control.should_save = True
            progress(step, state.global_step, state.max_steps)

    an_epoch = math.ceil(len(examples) / schedule.batch_size)
    steps = min(math.ceil(schedule.epochs * an_epoch), schedule.max_steps or 10**9)
    between_checks = min(an_epoch, _MOST_STEPS_BETWEEN_CHECKS, math.ceil(steps / 2))
    arguments = transformers.Seq2SeqTrainingArguments(
        output_dir=str(folder / "checkpoints"),
        max_steps=steps,
        per_device_train_batch_size=schedule.batch_size,
        per_device_eval_batch_size=schedule.batch_size,
        learning_rate=schedule.learning_rate,
        warmup_steps=steps // 20,
        optim="adafactor",  # Adam's state would take twice the model's memory again.
        bf16=gpu() == "cuda" and torch.cuda.is_bf16_supported(),
        train_sampling_strategy="group_by_length",
        eval_strategy="steps",
        eval_steps=between_checks,
        save_steps=between_checks,
        logging_steps=between_checks,
        save_total_limit=2,
        load_best_model_at_end=True,
        prediction_loss_only=True,
        seed=schedule.seed,
        remove_unused_columns=False,
        dataloader_pin_memory=False,
        disable_tqdm=True,
        report_to="none",
    )
    network = model.load()
    if encoder_only:
        _freeze_all_but_encoder_layers(network)
    trainer = (partial(Distiller, teacher=teacher.load()) if teacher else transformers.Seq2SeqTrainer)(
        network,
        arguments,
        data_collator=(TwinCollator if teacher else transformers.DataCollatorForSeq2Seq)(model.tokenizer, network),
        train_dataset=_encoded(stage, examples),
        eval_dataset=_encoded(stage, development),
        processing_class=model.tokenizer,
        callbacks=[Report()],
    )
    trainer.remove_callback(transformers.PrinterCallback)
    progress(step, 0, steps)
    before = trainer.evaluate()["eval_loss"]
    trainer.train(_last_checkpoint(folder / "checkpoints"))
    losses = {entry["step"]: entry["eval_loss"] for entry in trainer.state.log_history if "eval_loss" in entry}
    losses = {0: before} | {at: loss for at, loss in losses.items() if at}
    if not math.isfinite(trainer.state.best_metric or math.nan):
        raise ModelError("Training diverged: the loss is no number. Lower --learning-rate.")
    if direction.first_token is not None:  # So that plain `generate` translates into the right language.
        network.generation_config.forced_bos_token_id = direction.first_token
    network.save_pretrained(folder)
    model.tokenizer.save_pretrained(folder)
    return {
        "examples": len(examples),
        "loss": "divergence from the base model" if teacher else "cross-entropy",
        "weights": "encoder" if encoder_only else "all",
        "steps": steps,
        "best_step": trainer.state.best_global_step,
        "development_loss": [{"step": at, "loss": float(f"{loss:.5g}")} for at, loss in losses.items()],
    }
