"""From links to scored entries."""
