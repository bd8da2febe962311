"""The documents of `dtree explain`."""
