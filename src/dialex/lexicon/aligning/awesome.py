"""The awesome-align method (Dou and Neubig 2021) on current transformers."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dialex.lexicon.corpus.rows import Row, RowLinks
from dialex.neural.loading import MBERT, gpu, load_transformer, loading, longest_input
from dialex.parallel.shards import Passes
from dialex.progress import Progress, batched, silent, tracked

LAYER = 8
_LINK_FROM = 1e-3
_ROWS_AT_ONCE = 256  # Enough for batches of like length.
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
        self._model.to(gpu() or "cpu")  # In full precision: the links depend on small differences of large products.
        self.counts: Counter[str] = Counter()
        self.passes: Passes | None = None
        """Where to keep finished work, so that a broken run goes on."""

    def align(self, rows: Sequence[Row], progress: Progress = silent) -> list[RowLinks]:
        step, chunks = "Aligning with the model", list(batched(rows, _ROWS_AT_ONCE))
        done: Iterable[tuple[list[RowLinks], int]]
        if self.passes:
            done = self.passes.map(step, self._align_chunk, chunks, len(chunks), local=True)
        else:
            done = map(self._align_chunk, tracked(chunks, step, len(chunks), progress))
        links: list[RowLinks] = []
        for found, in_windows in done:
            links += found
            self.counts["encoded_in_windows"] += in_windows
        return links

    def _align_chunk(self, rows: list[Row]) -> tuple[list[RowLinks], int]:
        """Also gives the number of sentences that were too long to encode at once."""
        encoded = self._encode(sorted({side for row in rows if not row.flaw for side in (row.dialect, row.standard)}))
        links = [{} if row.flaw else _links(*encoded[row.dialect], *encoded[row.standard]) for row in rows]
        return links, sum(len(words) > self._window for _, words in encoded.values())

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
                states = self._model(**inputs.to(self._model.device)).last_hidden_state.cpu().numpy()
            for window, state in zip(batch, states, strict=True):
                yield window, state[len(self._before) :][: len(window)]


def _links(
    source: NDArray[np.float32], source_words: list[int], target: NDArray[np.float32], target_words: list[int]
) -> RowLinks:
    if not source_words or not target_words:
        return {}
    from scipy.special import softmax

    products = source @ target.T
    linked = (softmax(products, axis=1) > _LINK_FROM) & (softmax(products, axis=0) > _LINK_FROM)
    # The probability is a calculation of its own, on flatter distributions.
    forward = softmax(products / np.sqrt(len(target_words)), axis=1)
    backward = softmax(products / np.sqrt(len(source_words)), axis=0)
    probabilities = 2 * forward * backward / (forward + backward + 1e-9)
    links: RowLinks = {}
    for i, j in zip(*np.nonzero(linked), strict=True):
        words = source_words[i], target_words[j]
        links[words] = max(links.get(words, 0.0), float(probabilities[i, j]))
    return links
