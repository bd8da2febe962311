from pathlib import Path
from typing import Any

import click

import dtcli
from dtcli.api.arguments import TREE_ALONE, TUNE, TUNE_FORMATS
from dtcli.cli.command import Command, format_option
from dtcli.cli.flags import FILE
from dtcli.cli.outputs import Outputs, output_options, quiet_option
from dtcli.cli.progress import progress

COMMON = "-o --metric --folds --class --algorithm --max-depth --cost"


@click.command("tune", cls=Command, own=TUNE, learns=lambda name: name != "tune", common=COMMON)
@click.argument("data", type=FILE)
@output_options()
@format_option(TUNE_FORMATS)
@quiet_option
def command(data: Path, folds: int | None = None, **options: Any) -> None:
    """Search for the settings that suit DATA.

    Tries algorithms, split shapes and pruning on held-out rows, takes the smallest tree that is not
    measurably worse than the best, and prints the train command for it. The accuracy comes from rows that
    the search never saw. Any learning option that you give is held fixed.

    \b
    Examples:
      dtree tune credit.arff -o credit.json
      dtree tune credit.arff --metric roc-area
      dtree tune credit.arff --max-depth 4 --cost bad:good=5
    """
    outputs = Outputs(options, TUNE_FORMATS + [form for form in TREE_ALONE if form != "rules"])
    outputs.check(data)
    reported = outputs.shows(TUNE_FORMATS)
    with progress():
        if reported or folds:  # on a large table, --folds also changes the search
            model, report = dtcli.tune(data, folds=folds, **options)
        else:  # testing the search takes a search for each fold, and only the report shows it
            model, report = dtcli.train(data, tune=True, **options), None
    report = report if reported else None
    outputs.save(report if report and outputs.display.form in TUNE_FORMATS else model, model)
    if report:
        outputs.print(report)
