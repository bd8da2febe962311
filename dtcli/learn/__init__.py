"""Settings, presets and training."""
