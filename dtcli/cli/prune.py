from pathlib import Path
from typing import TYPE_CHECKING

import click

from dtcli.cli.console import screen, write, write_json
from dtcli.cli.learning import Choices, learning_options
from dtcli.cli.paths import FILE, STANDARD, output_option, refuse_shared_input, require_folder
from dtcli.cli.progress import progress
from dtcli.cli.reading import reading_options, refuse_overwrite
from dtcli.cli.sections import SectionedCommand
from dtcli.cli.showing import MODEL_FORMATS, depth_option, format_option, model_lines, quiet_option

if TYPE_CHECKING:
    from dtcli.data.options import ReadOptions


@click.command("prune", cls=SectionedCommand)
@click.argument("model", type=FILE)
@click.argument("data", type=FILE, required=False)
@click.option(
    "--method",
    type=click.Choice(["ebp", "rep"]),
    default="ebp",
    show_default=True,
    help="By estimated errors (ebp), or by the errors on DATA (rep).",
)
@output_option
@format_option(*MODEL_FORMATS, "json")
@depth_option
@quiet_option
@learning_options("confidence", "raising")
@reading_options
def command(
    model: Path,
    data: Path | None,
    method: str,
    output: Path | None,
    form: str,
    depth: int | None,
    quiet: bool,
    learning: Choices,
    reading: "ReadOptions",
) -> None:
    """Prune the tree in MODEL, and compare before and after.

    Error-based pruning (ebp) needs no DATA; given the training file, it also raises subtrees, as train does.
    Reduced-error pruning (rep) needs DATA that the tree has not seen. A file is written only with -o.

    \b
    Examples:
      dtree prune full.json --confidence 0.1 -o small.json
      dtree prune full.json training.arff -o pruned.json
      dtree prune full.json validation.csv --method rep
    """
    from dataclasses import replace

    from dtcli.data.read import read_like
    from dtcli.data.stream import name_of
    from dtcli.evaluate.standing import standing
    from dtcli.learn.saved import prune_model
    from dtcli.learn.settings import Settings
    from dtcli.model.file import load_model, save_model
    from dtcli.render.pruning import pruning_lines

    if method == "rep" and not data:
        raise click.UsageError("--method rep needs DATA: a file of rows that the tree was not trained on.")
    refuse_shared_input(model, data)
    require_folder(output)
    refuse_overwrite(output, data)
    with progress():
        full = load_model(model)
        settings = learning.settings(replace(Settings.of(full.settings), prune=method))
        needed = [*full.tested_attributes(), full.schema.class_index]
        table = read_like(full.schema, data, reading, needed) if data else None
        pruned = prune_model(full, settings, table)
    if output:
        save_model(pruned, output)
    if quiet or output == STANDARD:
        return
    before, after = standing(full, table), standing(pruned, table)
    if form == "json":
        write_json({"method": method, "before": before, "after": after})
        return
    write(model_lines(pruned, form, depth, fold=True))
    write(["", *pruning_lines(before, after, name_of(data) if data else "", screen())])
