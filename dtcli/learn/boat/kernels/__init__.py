"""The hot loops of BOAT."""
