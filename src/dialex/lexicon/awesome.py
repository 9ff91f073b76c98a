"""The awesome-align method (Dou and Neubig 2021) on current transformers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dialex.lexicon.rows import Links, Row
from dialex.models import MBERT, load_transformer, loading, longest_input
from dialex.progress import Progress, batched, silent

LAYER = 8
_LINK_FROM = 1e-3
_ROWS_AT_ONCE = 512  # Enough for batches of like length; their vectors take about 100 MB.
_SUBWORDS_A_BATCH = 1024


class AwesomeAligner:
    def __init__(self, model: str = MBERT, layer: int = LAYER, progress: Progress = silent) -> None:
        remedy = "Use --method spelling, which needs no model, or name another model or folder with --model."
        with loading(model, remedy, progress):
            self._tokenizer, self._model = load_transformer(model, layer)
            # The special tokens around a sentence, whatever this model calls them.
            wrapped = self._tokenizer("a", return_special_tokens_mask=True)
            inner = [n for n, special in enumerate(wrapped["special_tokens_mask"]) if not special]
            self._before, self._after = wrapped["input_ids"][: inner[0]], wrapped["input_ids"][inner[-1] + 1 :]
        self._window = longest_input(self._tokenizer, self._model) - len(self._before) - len(self._after)
        self.counts: Counter[str] = Counter()

    def align(self, rows: Sequence[Row], progress: Progress = silent) -> list[Links]:
        links: list[Links] = []
        step = "Aligning with the model"
        progress(step, 0, len(rows))
        for chunk in batched(rows, _ROWS_AT_ONCE):
            sentences = sorted({side for row in chunk if not row.flaw for side in (row.dialect, row.standard)})
            encoded = self._encode(sentences)
            for row in chunk:
                links.append({} if row.flaw else _links(*encoded[row.dialect], *encoded[row.standard]))
            progress(step, len(links), len(rows))
        return links

    def _encode(self, sentences: list[tuple[str, ...]]) -> dict[tuple[str, ...], tuple[NDArray[np.float32], list[int]]]:
        """Each sentence's subword vectors, and the word that each subword belongs to.

        Words are split alone, so one that the tokenizer discards has no subwords and shifts no other.
        """
        vocabulary = sorted({word for sentence in sentences for word in sentence})
        split = self._tokenizer(vocabulary, add_special_tokens=False, split_special_tokens=True) if vocabulary else {}
        pieces = dict(zip(vocabulary, split.get("input_ids", []), strict=True))
        windows = {}
        for sentence in sentences:
            subwords = [piece for word in sentence for piece in pieces[word]]
            windows[sentence] = [tuple(window) for window in batched(subwords, self._window)]
            self.counts["encoded_in_windows"] += len(windows[sentence]) > 1
        vectors = dict(self._run({window for parts in windows.values() for window in parts}))
        return {
            sentence: (
                np.concatenate([vectors[window] for window in parts]) if parts else np.zeros((0, 1), np.float32),
                [position for position, word in enumerate(sentence) for _ in pieces[word]],
            )
            for sentence, parts in windows.items()
        }

    def _run(self, windows: set[tuple[int, ...]]) -> Iterator[tuple[tuple[int, ...], Any]]:
        import torch

        waiting = sorted(windows, key=lambda window: (-len(window), window))
        while waiting:
            size = max(1, _SUBWORDS_A_BATCH // len(waiting[0]))
            batch, waiting = waiting[:size], waiting[size:]
            inputs = self._tokenizer.pad(
                {"input_ids": [[*self._before, *window, *self._after] for window in batch]},
                padding_side="right",
                return_tensors="pt",
            )
            with torch.inference_mode():
                states = self._model(**inputs).last_hidden_state.numpy()
            for window, state in zip(batch, states, strict=True):
                yield window, state[len(self._before) :][: len(window)]


def _links(
    source: NDArray[np.float32], source_words: list[int], target: NDArray[np.float32], target_words: list[int]
) -> Links:
    if not source_words or not target_words:
        return {}
    from scipy.special import softmax

    products = source @ target.T
    linked = (softmax(products, axis=1) > _LINK_FROM) & (softmax(products, axis=0) > _LINK_FROM)
    # The probability is a calculation of its own, on flatter distributions.
    forward = softmax(products / np.sqrt(len(target_words)), axis=1)
    backward = softmax(products / np.sqrt(len(source_words)), axis=0)
    probabilities = 2 * forward * backward / (forward + backward + 1e-9)
    links: Links = {}
    for i, j in zip(*np.nonzero(linked), strict=True):
        words = source_words[i], target_words[j]
        links[words] = max(links.get(words, 0.0), float(probabilities[i, j]))
    return links
