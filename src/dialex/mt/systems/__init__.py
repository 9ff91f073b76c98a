"""What translates: models, commands and tables made elsewhere."""
