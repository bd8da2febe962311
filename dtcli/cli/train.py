from pathlib import Path
from typing import TYPE_CHECKING

import click

from dtcli.cli.console import screen, write, write_json
from dtcli.cli.flags import COMMON
from dtcli.cli.learning import Choices, check_validation, learning_options, validation_option
from dtcli.cli.paths import FILE, STANDARD, check_output, one_of, output_option, refuse_shared_input
from dtcli.cli.progress import progress
from dtcli.cli.reading import reading_options, weka_data_option
from dtcli.cli.resources import cluster_option, memory_option
from dtcli.cli.sections import SectionedCommand
from dtcli.cli.showing import depth_option, format_option, gaps_option, model_lines, quiet_option
from dtcli.errors import SettingsError
from dtcli.render.formats import MODEL_FORMATS, check_view, one_tree_option

if TYPE_CHECKING:
    from dtcli.data.options import ReadOptions
    from dtcli.data.table import Table
    from dtcli.model.predictor import Predictor


@click.command("train", cls=SectionedCommand, lead=f"-o {COMMON} --format")
@click.argument("data", type=FILE, required=False, metavar="DATA")
@output_option
@format_option(*MODEL_FORMATS, "json")
@depth_option
@gaps_option
@quiet_option
@learning_options()
@memory_option
@cluster_option
@validation_option
@reading_options
@weka_data_option
@click.option("-no-cv", is_flag=True, hidden=True, expose_value=False)
def command(
    data: Path | None,
    weka_data: Path | None,
    output: Path | None,
    form: str,
    depth: int | None,
    gaps: bool,
    quiet: bool,
    memory: str | None,
    cluster: str | None,
    validation: Path | None,
    learning: Choices,
    reading: "ReadOptions",
) -> None:
    """Learn a tree from DATA, and print it with its fit.

    DATA is an ARFF, CSV or Excel file, or - for standard input. By default the tree is the one that
    Weka's J48 learns, and J48's options work too. A file is written only with -o.

    \b
    Examples:
      dtree train weather.arff
      dtree train loans.csv --class repaid -o loans.json
      dtree train houses.csv --class price --algorithm cart
      dtree train loans.csv --forest 100 -o forest.json
      dtree train -C 0.25 -M 2 -t weather.arff --format weka
    """
    from dtcli.api.inputs import learn_from
    from dtcli.cluster.current import on_cluster
    from dtcli.learn.budget import within

    source, settings = one_of(data, weka_data), learning.settings()
    check_view(form, depth, gaps)
    asked = one_tree_option(form, depth, gaps, rule_set=not settings.members)
    if asked and (settings.members or settings.rules):
        advice = " Save the model with -o, and use dtree show --tree K." * bool(settings.members)
        raise SettingsError(f"{asked} needs one tree, and these options don't make one.{advice}")
    check_validation(validation, settings)
    refuse_shared_input(source, validation)
    check_output(output, source, validation)
    with within(memory, settings):
        with on_cluster(cluster), progress():
            model, table = learn_from(source, settings, reading, validation)
        if output:
            from dtcli.model.file import save_model

            save_model(model, output)
        if not quiet and output != STANDARD:
            _report(model, table, form, depth, gaps)


def _report(model: "Predictor", table: "Table", form: str, depth: int | None, gaps: bool) -> None:
    from dtcli.evaluate.fitting import Fitting

    if form != "json":
        write(model_lines(model, form, depth, fold=True, gaps=gaps))
    if form == "tree":
        from dtcli.render.evaluation import fit_lines

        write(["", *fit_lines(Fitting.of(model, table), model, screen())])
    elif form == "json":
        from dtcli.evaluate.standing import size

        schema, training = model.schema, Fitting.of(model, table).to_json()
        optional = {
            "classes": schema.classes or None,
            "chosen_alpha": model.settings.get("chosen_alpha"),
            "left_out": model.settings.get("left_out"),
            "out_of_bag_error": getattr(model, "out_of_bag_error", None),
            "cost_matrix": model.costs,
        }
        present = {key: value for key, value in optional.items() if value is not None}
        write_json(
            {"rows": len(table), "class": schema.target.name, **present, **size(model), "training": training}
        )
