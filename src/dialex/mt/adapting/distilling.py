"""Training with no gold: learn to predict for a sentence what the base model predicts for its standard twin."""

from typing import Any

import torch
import transformers

_PADDING = -100


class TwinCollator:
    def __init__(self, tokenizer: Any, network: Any) -> None:
        self._tokenizer, self._pairs = tokenizer, transformers.DataCollatorForSeq2Seq(tokenizer, network)

    def __call__(self, rows: list[dict[str, list[int]]]) -> dict[str, Any]:
        twins = self._tokenizer.pad({"input_ids": [row["twin"] for row in rows]}, return_tensors="pt")
        batch = self._pairs([{key: ids for key, ids in row.items() if key != "twin"} for row in rows])
        return {**batch, "twin": dict(twins)}


class Distiller(transformers.Seq2SeqTrainer):  # type: ignore[misc]
    def __init__(self, *arguments: Any, teacher: Any, **named: Any) -> None:
        super().__init__(*arguments, **named)
        self._teacher = teacher.eval().to(self.args.device)

    def compute_loss(self, model: Any, inputs: dict[str, Any], return_outputs: bool = False, **_: Any) -> Any:
        """The KL divergence from the teacher, a target subword."""
        given = {key: value for key, value in inputs.items() if key != "twin"}
        is_target = given["labels"] != _PADDING
        with torch.no_grad():
            wanted = self._teacher(**given | inputs["twin"]).logits[is_target].log_softmax(-1)
        outputs = model.eval()(**given)  # With dropout, even a standard sentence would differ from the teacher's.
        found = outputs.logits[is_target].float().log_softmax(-1)
        loss = torch.nn.functional.kl_div(found, wanted, reduction="batchmean", log_target=True)
        return (loss, outputs) if return_outputs else loss
