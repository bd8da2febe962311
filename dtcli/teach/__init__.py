"""For a course: the calculation at a node, exercises, marking, and C4.5 to read."""
