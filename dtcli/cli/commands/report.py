from pathlib import Path
from typing import Any

import click

import dtcli
from dtcli.api.arguments import DOCUMENT_FORMATS, REPORT
from dtcli.cli.command import BASICS, Command, every, format_option, one_of, without_model
from dtcli.cli.flags import FILE
from dtcli.cli.outputs import Outputs, output_options
from dtcli.cli.progress import progress
from dtcli.errors import SettingsError
from dtcli.runtime.suffixes import suffix_of

COMMON = f"-o --test --folds {BASICS} --positive"


@click.command("report", cls=Command, own=REPORT, learns=every, common=COMMON)
@click.argument("files", type=FILE, nargs=-1, metavar="[MODEL] DATA")
@output_options("the report as .html, .md, .tex, .csv or .txt")
@format_option(DOCUMENT_FORMATS)
def command(files: tuple[Path, ...], **options: Any) -> None:
    """Write one document about a model and how well it predicts.

    It has the data in brief, the tree, its cross-validation, the confusion matrix, ROC curves, importance,
    and the command that repeats it. Given a saved MODEL, it adds the segments, gains and calibration, and
    how the data has changed since training. DATA then needs no class column.

    For a PDF or Word, print or copy the .html from a browser.

    \b
    Examples:
      dtree report weather.arff -o report.html
      dtree report training.csv --test new.csv --algorithm cart -o report.md
      dtree report loans.json new.csv -o report.html
    """
    data = one_of(*without_model(files, options))
    if "test" in options and "model" not in options and suffix_of(data) == ".json":
        options["model"], data = data, options.pop("test")
    view = {name: options.pop(name) for name in ("depth", "details") if name in options}
    outputs = Outputs(options, DOCUMENT_FORMATS)
    outputs.check(data, *map(options.get, ["test", "model", "validation"]))
    if outputs.model and "model" in options:
        raise SettingsError(
            f"{outputs.model} would hold a model, but that is saved already. End it in .html."
        )
    with progress():
        result = dtcli.report(data, **view, **options)
    outputs.save(result, result.model)
    if not outputs.report:
        outputs.print(result)
