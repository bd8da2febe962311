"""The walk that finds one tree's contributions."""
