"""The options that say what a command may use. None of them changes a result."""

import click

from dtcli.cli.sections import SharedOption

jobs_option = click.option(
    "--jobs",
    type=click.IntRange(min=1),
    metavar="N",
    cls=SharedOption,
    section="Resources",
    help="Use N threads.  [default: all cores]",
)
memory_option = click.option(
    "--memory",
    metavar="SIZE",
    cls=SharedOption,
    section="Resources",
    help="Keep to this much memory, such as 512M, with the rest on disk.  [default: what is free]",
)
cluster_option = click.option(
    "--cluster",
    metavar="ADDRESS",
    cls=SharedOption,
    section="Resources",
    help="Work on the Dask cluster whose scheduler is there, or on new local processes with 'local'.",
)
