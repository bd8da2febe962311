"""Decision trees with the exact answers of Weka's J48."""

__version__ = "0.1.0"
