"""Figures for print, through matplotlib."""
