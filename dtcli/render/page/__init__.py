"""The tree in a browser: the drawing that both pages use, and the page that is one file."""
