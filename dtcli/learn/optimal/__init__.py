"""The tree with the fewest training errors of all within a depth, found by search with bounds."""
