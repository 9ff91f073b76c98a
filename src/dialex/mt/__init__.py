"""Machine translation on dialects: data sets, systems, metrics and adaptation."""
