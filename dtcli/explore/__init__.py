"""The page of `dtree explore`, and the server that joins it to a workbench."""
