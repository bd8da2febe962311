"""BOAT: the top of a tree is guessed from a sample, and proved on all the rows, which are never sorted."""
