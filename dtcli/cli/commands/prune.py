from pathlib import Path
from typing import Any

import click

import dtcli
from dtcli.api.arguments import DEPTH, DETAILS, PRUNE, PRUNE_SETTINGS, TRAIN_FORMATS
from dtcli.api.files import check_output
from dtcli.cli.command import Command, format_option
from dtcli.cli.flags import FILE
from dtcli.cli.outputs import Outputs, output_options, quiet_option
from dtcli.cli.progress import progress

COMMON = "--method --confidence --alpha --leaves --trace -o"
MORE = """
    \b
    More examples:
      dtree prune full.json training.arff --path
      dtree prune full.json --at outlook=sunny
"""


@click.command(
    "prune",
    cls=Command,
    own=[*PRUNE, DEPTH, DETAILS],
    learns=lambda name: name in PRUNE_SETTINGS,
    common=COMMON,
    more=MORE,
)
@click.argument("model", type=FILE)
@click.argument("data", type=FILE, required=False)
@output_options()
@format_option(TRAIN_FORMATS)
@quiet_option
def command(model: Path, data: Path | None, **options: Any) -> None:
    """Prune the tree in MODEL, and compare before and after.

    A file is written only with -o. If the method needs no DATA, the trees are only tested on it.

    \b
    Methods:
      ebp      C4.5's error-based pruning; raises subtrees, given training DATA
      rep      reduced-error pruning on DATA, which the tree must not have seen
      pep      Quinlan's pessimistic error pruning
      ccp      CART's cost-complexity, at --alpha or at the best alpha for DATA
      mdl      minimum description length: the fewest bits
      entropy  merges leaves whose entropy barely rises
      penalty  training errors, and --penalty for each leaf

    \b
    Examples:
      dtree prune full.json training.arff --confidence 0.1 -o small.json
      dtree prune full.json validation.csv --method rep --trace
      dtree prune full.json --leaves 8
    """
    outputs = Outputs(options, TRAIN_FORMATS)
    outputs.check(data)
    check_output(outputs.report, model)  # only the pruned model may take its place
    with progress():
        result = dtcli.prune(model, data, **options)
    outputs.save(result, result.model if outputs.model else None)
    outputs.print(result)
