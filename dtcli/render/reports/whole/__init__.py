"""The document of `dtree report`."""
