"""Gradient-boosted trees, as a model."""
