"""Hot loops in Cython's pure-Python mode, which run compiled or interpreted."""
