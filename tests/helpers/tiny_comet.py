"""Runs in COMET's environment. Saves a random checkpoint in a folder, and prints the package's scores for samples."""

import json
import sys
from pathlib import Path

import pytorch_lightning
import torch
import yaml
from comet.models import RegressionMetric
from transformers import XLMRobertaConfig, XLMRobertaTokenizerFast

folder, samples = Path(sys.argv[1]), json.loads(sys.argv[2])
tokenizer = XLMRobertaTokenizerFast(str(folder / "letters.model"))
tokenizer.save_pretrained(folder / "encoder")
sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2, "num_hidden_layers": 2}
XLMRobertaConfig(vocab_size=len(tokenizer), initializer_range=0.5, **sizes).save_pretrained(folder / "encoder")
torch.manual_seed(0)
model = RegressionMetric(pretrained_model=str(folder / "encoder"), load_pretrained_weights=False, hidden_sizes=[8])
settings = dict(model.hparams)
(folder / "checkpoints").mkdir()
checkpoint = {"state_dict": model.state_dict(), "hyper_parameters": settings}
torch.save(checkpoint | {"pytorch-lightning_version": pytorch_lightning.__version__}, folder / "checkpoints/model.ckpt")
(folder / "hparams.yaml").write_text(yaml.safe_dump(settings | {"class_identifier": "regression_metric"}))
sys.stdout.write(json.dumps(model.predict(samples, gpus=0, progress_bar=False, num_workers=0).scores))
