"""The sample data sets, installed as `dtcli.samples`."""
