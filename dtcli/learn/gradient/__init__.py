"""Gradient boosting on histograms of binned rows."""
