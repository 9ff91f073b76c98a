"""Compare `--method awesome` with the awesome-align package, and both with the gold links of the English-French set.

python benchmarks/awesome_reference.py
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import DATA
from dialex.formats.tables.pairs import read_pairs
from dialex.lexicon.aligning.awesome import AwesomeAligner
from dialex.lexicon.corpus.rows import RowLinks, tokenised_rows
from dialex.neural.loading import MBERT
from dialex.workspace.records import Pair


def save_for_package(model: str, folder: Path) -> None:
    """The package reads only pytorch_model.bin, and lower-cases a local model unless it is told not to."""
    import torch
    from transformers import AutoModelForMaskedLM, AutoTokenizer

    loaded, vocabulary = AutoModelForMaskedLM.from_pretrained(model), AutoTokenizer.from_pretrained(model).get_vocab()
    loaded.config.save_pretrained(folder)
    torch.save(loaded.state_dict(), folder / "pytorch_model.bin")
    (folder / "vocab.txt").write_text("".join(f"{word}\n" for word in sorted(vocabulary, key=vocabulary.get)), "utf-8")
    (folder / "tokenizer_config.json").write_text(json.dumps({"do_lower_case": False}))


def package_links(pairs: Path, folder: Path, layer: int = 8) -> tuple[list[RowLinks], float]:
    """The package's links with their probabilities, and the seconds that its command took."""
    links, probabilities = folder / "links.txt", folder / "probabilities.txt"
    flags = {"data_file": pairs, "model_name_or_path": folder, "output_file": links, "output_prob_file": probabilities}
    flags |= {"align_layer": layer, "extraction": "softmax", "num_workers": 0}
    command = [sys.executable, "-m", "awesome_align.run_align", "--no_cuda", *(f"--{k}={v}" for k, v in flags.items())]
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    seconds = time.perf_counter() - start
    lines = zip(links.read_text().splitlines(), probabilities.read_text().splitlines(), strict=True)
    return [
        {tuple(map(int, link.split("-"))): float(p) for link, p in zip(a.split(), b.split(), strict=True)}
        for a, b in lines
    ], seconds


def error_rate(found: list[RowLinks]) -> float:
    hits = sizes = 0
    for links, line in zip(found, (DATA / "word-alignment/enfr.gold").read_text().splitlines(), strict=True):
        gold = {tuple(int(n) - 1 for n in link.replace("p", "-").split("-")): "-" in link for link in line.split()}
        sure = {link for link, is_sure in gold.items() if is_sure}
        hits += len(links.keys() & sure) + len(links.keys() & gold.keys())
        sizes += len(links) + len(sure)
    return 100 * (1 - hits / sizes)


def main() -> None:
    path = DATA / "word-alignment/enfr.src-tgt"
    ours = AwesomeAligner(MBERT).align(tokenised_rows([Pair.of(*pair) for pair in read_pairs(path).pairs], None))
    with tempfile.TemporaryDirectory() as scratch:
        save_for_package(MBERT, Path(scratch))
        theirs, _ = package_links(path, Path(scratch))
    rows = list(zip(ours, theirs, strict=True))
    differences = [abs(a[link] - b[link]) for a, b in rows for link in a.keys() & b.keys()]
    print(f"{len(differences)} of {sum(len(a.keys() | b.keys()) for a, b in rows)} links the same")
    print(f"largest difference in probability {max(differences):.6f}")
    print(f"AER {error_rate(ours):.2f}, the package's {error_rate(theirs):.2f}")


if __name__ == "__main__":
    main()
