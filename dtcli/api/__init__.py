"""The Python interface. Its names are reached as `dtcli.train`, `dtcli.load` and so on."""
