"""The best small tree, learnt from the rows and from a larger model's answers."""
