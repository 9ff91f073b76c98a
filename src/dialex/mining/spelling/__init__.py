"""Candidate pairs and their features, from spelling alone."""
