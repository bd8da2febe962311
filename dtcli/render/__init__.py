"""Views and exports. Nothing is computed here."""
