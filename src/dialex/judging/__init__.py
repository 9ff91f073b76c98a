"""Samples, sheets, agreement and calibration."""
