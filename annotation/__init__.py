"""The judges' guidelines and the wording of their sheets. The examples are model-written."""
