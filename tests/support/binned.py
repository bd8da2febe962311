"""Rows in bins of their own, for the boosting engine."""

from dtcli.learn.gradient.binning import binnings, coded


def bin_rows(table, rows, *settings, **named):
    return coded(binnings(table, rows, *settings, **named), table, rows)
