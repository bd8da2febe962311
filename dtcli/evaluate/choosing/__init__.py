"""Choosing among settings: comparisons, and the test of a search."""
