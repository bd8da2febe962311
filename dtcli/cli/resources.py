"""The options that say what a command may use. None of them changes a result."""

import functools

import click

from dtcli.cli.sections import SharedOption
from dtcli.cli.values import at_least

_option = functools.partial(click.option, cls=SharedOption, section="Resources")
jobs_option = _option(
    "--jobs",
    type=int,
    callback=at_least(1),
    metavar="N",
    help="Use N threads.  [default: all cores]",
)
memory_option = _option(
    "--memory",
    metavar="SIZE",
    help="Keep to this much memory, such as 512M, with the rest on disk.  [default: what is free]",
)
cluster_option = _option(
    "--cluster",
    metavar="ADDRESS",
    help="Work on a Dask cluster: its scheduler's address, or local to start one here.",
)
