from dtcli.io.text.kernels.plain cimport PlainRows
