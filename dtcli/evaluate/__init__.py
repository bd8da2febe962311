"""How well a model or a setting predicts."""
