"""How the rows of a later file differ from those that a model was trained on."""
