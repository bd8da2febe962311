"""Criteria, split search and the grower."""
