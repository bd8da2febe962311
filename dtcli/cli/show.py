from pathlib import Path

import click

from dtcli.cli.console import screen, write, write_json
from dtcli.cli.paths import FILE
from dtcli.cli.sections import SectionedCommand
from dtcli.cli.showing import depth_option, format_option, gaps_option, model_lines
from dtcli.errors import SettingsError
from dtcli.render.formats import MODEL_FORMATS, check_view


@click.command("show", cls=SectionedCommand)
@click.argument("model", type=FILE)
@format_option(*MODEL_FORMATS, "json")
@depth_option
@gaps_option
@click.option("--tree", type=int, metavar="K", help="Print an ensemble's Kth tree, counting from 1.")
@click.option("--importance", is_flag=True, help="Print which attributes matter, as a table or JSON.")
def command(
    model: Path, form: str, depth: int | None, gaps: bool, tree: int | None, importance: bool
) -> None:
    """Print the tree, rule set or ensemble saved in MODEL.

    \b
    Examples:
      dtree show weather.json
      dtree show credit.json --depth 2
      dtree show weather.json --format sql
      dtree show credit.json --importance
      dtree show forest.json --tree 3
    """
    from dtcli.model.file import load_model
    from dtcli.model.kinds import member

    check_view(form, depth, gaps)
    if not importance:
        if form == "json":
            raise SettingsError("--format json is for --importance. The model file itself is JSON.")
        write(model_lines(member(load_model(model), tree), form, depth, gaps=gaps))
        return
    if form not in ("tree", "json") or gaps or depth is not None:
        raise SettingsError("--importance takes no other option but --tree and --format json.")

    from dtcli.evaluate.importance import importances
    from dtcli.render.importance import importance_lines

    found = importances(member(load_model(model), tree))
    if form == "json":
        write_json({"attributes": [entry._asdict() for entry in found]})
    else:
        write(importance_lines(found, screen()))
