"""Plots, whether a terminal, a picture or a CSV file gets them."""
