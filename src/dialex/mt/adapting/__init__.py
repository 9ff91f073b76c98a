"""Fine-tuning a translation model on a dialect."""
