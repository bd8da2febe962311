"""Pruning methods, one to a module, each from a tree to a tree."""
