"""Candidate pairs and their cosines, from an encoder."""
