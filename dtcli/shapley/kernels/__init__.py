"""The loops that find one tree's contributions."""
