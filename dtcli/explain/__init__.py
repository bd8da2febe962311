"""The working at a node, as `dtree explain` shows it."""
