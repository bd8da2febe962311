"""A tree that is grown and pruned by hand: its edits, their history, and its figures."""
