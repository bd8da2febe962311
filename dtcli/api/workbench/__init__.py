"""`dtcli.Workbench`: a tree to grow and prune by hand."""
