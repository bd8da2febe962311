"""Trees and models: routing rows to leaves, losses, and the model file."""
