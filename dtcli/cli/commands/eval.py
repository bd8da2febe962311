from pathlib import Path
from typing import Any

import click

import dtcli
from dtcli.api.arguments import EVALUATE, RAW, TABLE_FORMATS
from dtcli.api.files import STANDARD, prediction_format
from dtcli.cli.command import BASICS, Command, every, format_option, one_of, weka_data_option, without_model
from dtcli.cli.flags import FILE
from dtcli.cli.outputs import Outputs, output_options
from dtcli.cli.progress import progress
from dtcli.errors import SettingsError
from dtcli.runtime.files import is_standard_output

COMMON = f"--folds --split --test {BASICS} --positive -o"
MORE = """
    \b
    More examples:
      dtree eval iris.arff --split 66 --min-leaf 5
      dtree eval iris.arff --repeats 10 --predictions answers.csv
      dtree eval credit-g.arff --positive bad --top 0.1 --format json

    The split, like the folds, is Weka's for the same seed.
"""


@click.command("eval", cls=Command, own=[*EVALUATE, RAW], learns=every, common=COMMON, more=MORE)
@click.argument("files", type=FILE, nargs=-1, metavar="[MODEL] DATA")
@weka_data_option
@format_option(TABLE_FORMATS)
@output_options("the report as .txt, .md, .tex, .csv or .html")
@click.option("-no-cv", is_flag=True, hidden=True)
def command(files: tuple[Path, ...], weka_data: Path | None, no_cv: bool, **options: Any) -> None:
    """Measure how well a model predicts rows it has not seen.

    By default it cross-validates on DATA, with the same folds as Weka. It takes train's learning options.
    A saved MODEL is tested on DATA.

    \b
    Examples:
      dtree eval iris.arff
      dtree eval training.csv --test new.csv --algorithm cart
      dtree eval loans.json new.csv
    """
    named = without_model(files, options)
    if no_cv and not options.keys() & {"split", "test", "model"}:
        raise SettingsError("-no-cv leaves nothing to test on. For the fit on DATA itself, use dtree train.")
    # Beside a saved model, Weka gives the data as -T.
    data = one_of(*named, weka_data, options.pop("test", None) if "model" in options else None)
    predictions, raw = options.pop("predictions", None), options.pop("raw", False)
    outputs = Outputs(options, TABLE_FORMATS)
    outputs.check(data, *map(options.get, ["test", "model", "validation"]), predictions=predictions)
    if outputs.model and "model" in options:
        raise SettingsError("-o (-d) is for training, but --model tests a saved model. Leave it out.")
    if predictions:
        prediction_format(predictions)  # refuses a wrong suffix before the work
    with progress():
        result = dtcli.evaluation(
            data, predictions=bool(predictions), final_model=bool(outputs.model), **options
        )
    if predictions and not is_standard_output(predictions):
        result.save_predictions(predictions, raw)
    outputs.save(result, result.model)
    if is_standard_output(predictions):
        result.save_predictions(STANDARD, raw)
    else:
        outputs.print(result)
