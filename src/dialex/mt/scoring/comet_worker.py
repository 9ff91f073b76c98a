"""Runs in COMET's own environment, without dialex: JSON lines of `src`, `mt` and `ref` in, a score a line out."""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path


def scores(name: str, samples: list[dict[str, str]]) -> list[float]:
    import comet
    import torch

    path = Path(name)
    if path.is_dir():
        path = path / "checkpoints" / "model.ckpt"
    try:
        model = comet.load_from_checkpoint(str(path) if path.exists() else comet.download_model(name))
    except Exception as error:  # The package reports a failed download as "not supported".
        sys.exit(f"{name} can't be downloaded or loaded ({error}). Are you online? See --comet-model.")
    gpus = int(torch.cuda.is_available())
    # Where Apple's MPS is available, the package sets a multiprocessing context, which torch refuses with no workers.
    workers = int(torch.backends.mps.is_available())
    return list(model.predict(samples, batch_size=16, gpus=gpus, progress_bar=False, num_workers=workers).scores)


if __name__ == "__main__":
    with redirect_stdout(sys.stderr):
        found = scores(sys.argv[1], [json.loads(line) for line in sys.stdin])
    sys.stdout.writelines(f"{score}\n" for score in found)
