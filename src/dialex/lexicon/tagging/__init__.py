"""Carry the standard side's tags over to entries and to dialect text."""
