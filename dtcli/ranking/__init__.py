"""The class of interest: how well its probability ranks rows, and deciding by it."""
