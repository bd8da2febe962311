from pathlib import Path
from typing import Any

import click

from dtcli.api.arguments import DEPTH, DETAILS, HISTOGRAMS, SHOW_MISSING, TRAIN, TRAIN_FORMATS
from dtcli.cli.command import BASICS, Command, data_argument, every, format_option, one_of
from dtcli.cli.outputs import Outputs, output_options, quiet_option
from dtcli.cli.progress import progress

COMMON = f"-o {BASICS} --forest --gradient-boost"
MORE = """
    \b
    More examples:
      dtree train loans.csv --algorithm compact --max-leaves 8 --positive bad
      dtree train loans.csv --forest 100 -o forest.json
      dtree train -C 0.25 -M 2 -t weather.arff --format weka

    A file is written only with -o. The fit is on the training rows: dtree eval tests on others. For the
    pruning methods, see dtree prune --help.
"""


@click.command(
    "train",
    cls=Command,
    own=[DEPTH, SHOW_MISSING, DETAILS, HISTOGRAMS, *TRAIN],
    learns=every,
    common=COMMON,
    more=MORE,
)
@data_argument
@output_options()
@format_option(TRAIN_FORMATS)
@quiet_option
@click.option("-no-cv", is_flag=True, hidden=True, expose_value=False)
def command(data: Path | None, weka_data: Path | None, **options: Any) -> None:
    """Learn a tree from DATA, and print it with its fit.

    DATA is a CSV, ARFF, Excel or Parquet file, or - for standard input.

    \b
    Algorithms:
      c45      C4.5, as Weka's J48 learns it; J48's options work too
      id3      information gain and no pruning, as in most textbooks
      cart     two-way splits by the Gini index; also predicts numbers
      c50      in the manner of C5.0: groups values, and prunes further
      oc1      tests weighted sums of the numeric attributes
      compact  a small tree with sound probabilities, for ranking and segments
      optimal  the shallow tree with the fewest training errors
      oner     one test on one attribute, as a baseline

    \b
    Examples:
      dtree train loans.csv --class repaid -o loans.json
      dtree train houses.csv --class price --algorithm cart
    """
    from dtcli.api.calls.train import WITH_FIT, check_ahead, training

    data, outputs = one_of(data, weka_data), Outputs(options, TRAIN_FORMATS)
    check_ahead(outputs.display, options, outputs.report)
    outputs.check(data, options.get("validation"))
    with progress():
        result = training(data, fit=outputs.shows(WITH_FIT), **options)
    outputs.save(result, result.model)
    outputs.print(result)
