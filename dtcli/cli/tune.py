from pathlib import Path
from typing import TYPE_CHECKING

import click

from dtcli.cli.console import screen, write, write_json
from dtcli.cli.learning import Choices, learning_options
from dtcli.cli.paths import FILE, STANDARD, output_option, require_folder
from dtcli.cli.progress import progress
from dtcli.cli.reading import reading_options, refuse_overwrite
from dtcli.cli.recipes import learning_words, read_for, search_of, train_command
from dtcli.cli.resources import cluster_option
from dtcli.cli.sections import SectionedCommand
from dtcli.cli.showing import format_option, quiet_option

if TYPE_CHECKING:
    from dtcli.data.options import ReadOptions
    from dtcli.learn.candidates import Changes


@click.command("tune", cls=SectionedCommand)
@click.argument("data", type=FILE)
@output_option
@click.option(
    "--folds", "-x", type=click.IntRange(min=2), metavar="N", help="Test the search on N folds.  [default: 5]"
)
@format_option("table", "json")
@quiet_option
@learning_options()
@cluster_option
@reading_options
def command(
    data: Path,
    output: Path | None,
    folds: int | None,
    form: str,
    quiet: bool,
    cluster: str | None,
    learning: Choices,
    reading: "ReadOptions",
) -> None:
    """Search for the settings that suit DATA.

    Tries criteria, split shapes and pruning by cross-validation, takes the smallest tree that is not
    measurably worse than the best, and prints the train command for it. The accuracy comes from rows that
    the search never saw. Any learning option that you give is held fixed.

    \b
    Examples:
      dtree tune credit.arff -o credit.json
      dtree tune credit.arff --max-depth 4 --cost bad:good=5
    """
    from dtcli.cluster.current import on_cluster
    from dtcli.data.stream import name_of
    from dtcli.evaluate.tuning import tune

    search = search_of(learning)
    require_folder(output)
    refuse_overwrite(output, data)
    with on_cluster(cluster), progress():
        tuning = tune(read_for(data, reading, search), search, folds)
    if output:
        from dtcli.model.file import save_model

        save_model(tuning.model, output)
    if quiet or output == STANDARD:
        return
    line = train_command(data, reading, tuning.findings.chosen.changes)
    if form == "json":
        write_json({"command": line, **tuning.to_json()})
        return

    from dtcli.render.choosing import tuning_lines

    names = [_name(it.changes, search.fixed) for it in tuning.findings.tried]
    write(tuning_lines(tuning, f"Tuning on {name_of(data)} (seed {search.seed})", names, line, screen()))


def _name(changes: "Changes", fixed: "Changes") -> str:
    """The options that the search set, with commas between for the line to break at."""
    searched = [{name: value} for name, value in changes.items() if name not in (*fixed, "seed")]
    return ", ".join(" ".join(learning_words(it)).removeprefix("--") for it in searched) or "the defaults"
