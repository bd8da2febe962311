"""The options and formats of single calls, from which the commands make their flags. Loads no numpy."""

from functools import cache
from typing import Any

from dtcli.learn.prune.methods import METHODS
from dtcli.options.table import PRUNING, Option
from dtcli.options.values import (
    Choice,
    Names,
    Number,
    Switch,
    Text,
    Texts,
    Unfit,
    ValueType,
    Variation,
    Whole,
)
from dtcli.ranking.options import DECIDING, POSITIVE, THRESHOLD
from dtcli.render.code.options import KEEP, SQL_OPTIONS
from dtcli.render.formats import MODEL_FORMATS, REPORT_FORMATS

OWN, RESOURCES = "Options", "Resources"  # headings in the help; no resource changes a result

# The usual format comes first.
TREE_FORMATS = [*MODEL_FORMATS, "json"]
TREE_ALONE = [form for form in MODEL_FORMATS if form not in REPORT_FORMATS]  # with no room for a report
MARKUP_FORMATS = ["markdown", "latex", "csv"]  # and html, where that isn't the tree's own page
TRAIN_FORMATS = [*MODEL_FORMATS, *MARKUP_FORMATS, "json"]
TUNE_FORMATS = ["table", *MARKUP_FORMATS, "json"]
TABLE_FORMATS = ["table", *MARKUP_FORMATS, "html", "json"]
EXPLAIN_FORMATS = ["text", *MARKUP_FORMATS, "html", "json"]
DOCUMENT_FORMATS = ["text", "html", *MARKUP_FORMATS, "json"]
IMAGE_FORMATS = ["png", "pdf"]
PLOT_FORMATS = ["text", *IMAGE_FORMATS, "svg", "csv"]
VARY_FORMATS = [*TABLE_FORMATS, *IMAGE_FORMATS, "svg"]
NO_PLOT = "A plot needs --vary and one data file."
PREDICTION_FORMATS = ["csv", "tsv", "xlsx", "jsonl", "arff", "parquet"]
DATA_FORMATS = ["arff", "csv", "tsv", "xlsx", "jsonl", "parquet"]

_learning_options: dict[tuple[type, ...], dict[str, Option]] = {}  # by the learners that were registered


class File(ValueType):
    """Python may give a table or a model in place of a file's name."""

    metavar = "FILE"


class Percentage(Number):
    metavar = "PERCENT"

    def checked(self, value: Any) -> float:
        if isinstance(value, int | float) and not self.low <= value < self.high:
            raise Unfit(f"a percentage, at least {self.low} and below {self.high}, such as 66", value)
        return super().checked(value)


def learning_options() -> dict[str, Option]:
    """Those of every learner that is registered by now."""
    from dtcli.learn.registry import all_options, learners  # showing a model needs none

    if (registered := tuple(learners())) not in _learning_options:
        _learning_options[registered] = all_options()
    return _learning_options[registered]


@cache
def reading_options() -> dict[str, Option]:
    """Callers name the class column `target`."""
    from dtcli.io.options import ReadOptions

    options = dict(ReadOptions.options())
    return {"target": options.pop("class_column")._replace(name="target"), **options}


def column_options() -> dict[str, Option]:
    """Those for reading in which the settings of a comparison may differ."""
    return {name: reading_options()[name] for name in ("ignore", "only")}


def _switch(name: str, help: str, **details: Any) -> Option:
    return Option(name, OWN, Switch(), help, False, **details)


# fmt: off
VALIDATION = Option(
    "validation", PRUNING, File(), "Prune, stop early or choose alpha by these rows, and hold none out."
)
DEPTH = Option("depth", OWN, Whole(0), "Print N levels of tests, and fold the rest.")
SHOW_MISSING = _switch("show_missing", "Also print surrogates, and where missing values go.")
DETAILS = _switch("details", "Add each node's class counts and impurity, and each test's gain.")
HISTOGRAMS = _switch("histograms", "In a picture, draw the rows at each test, with its cut.")
TREE = Option("tree", OWN, Whole(0), "Print an ensemble's Kth tree, counting from 1.", metavar="K")
RAW = _switch("raw", "Add nothing for spreadsheets: no apostrophe before formulas, no byte order mark.")
MODEL = Option("model", OWN, File(), "Test this saved model on DATA.", weka="-l", metavar="MODEL")
FOLDS = Option("folds", OWN, Whole(2), "Cross-validate on N folds.", 10, weka="-x")
TEST = Option("test", OWN, File(), "Train on DATA, and test on this file.", weka="-T")
REPEATS = Option("repeats", OWN, Whole(1), "Repeat N times, with new folds each time.", 1)
JOBS = Option("jobs", RESOURCES, Whole(1), "Use N threads.  [default: all cores]")
MEMORY = Option("memory", RESOURCES, Text(),
                "Keep to this much memory, such as 512M, with the rest on disk.  [default: what is free]",
                metavar="SIZE")
CLUSTER = Option("cluster", RESOURCES, Text(),
                 "Work on a Dask cluster: its scheduler's address, or local to start one here.",
                 metavar="ADDRESS")
BIAS_REPEATS = 10

# What each call takes, besides the options for learning and reading.
TRAINING = [JOBS, MEMORY, CLUSTER, VALIDATION]
TRAIN = [
    Option("split", OWN, Percentage(1, 100), "Learn from this share of DATA alone, as eval --split does."),
    *TRAINING, POSITIVE,
]
SHOW = [
    DEPTH, SHOW_MISSING, DETAILS, TREE, POSITIVE,
    THRESHOLD._replace(help="In SQL and Python, answer that class where its probability is at least P."),
    _switch("segments", "List the leaves by rate, with their conditions. With DATA, test them on it."),
    _switch("importance", "Print which attributes matter."),
    _switch("frames", "Draw the tree's growth: numbered .png or .svg files, or pages of a .pdf."),
    *SQL_OPTIONS,
]
PREDICT = [
    _switch("proba", "Add each class's probability, as p_CLASS."),
    _switch("why", "Add each row's path or rules; for many trees, what counted most."),
    _switch("contributions", "Add each attribute's contribution to the answer, as c_NAME."),
    _switch("append", "Put the input's columns first, as typed."),
    _switch("leaf", "Add the number of each row's leaf."),
    KEEP, RAW, JOBS, *DECIDING,
]
EVALUATE = [
    FOLDS,
    _switch("leave_one_out", "Cross-validate with a fold for each row.", weka="--loo"),
    Option("split", OWN, Percentage(1, 100), "Train on this share of DATA, and test on the rest.",
           weka="-split-percentage"),
    TEST,
    MODEL,
    REPEATS._replace(help="Repeat N times, with new folds or a new split each time."),
    _switch("bias_variance", f"Split the error into bias and variance, over {BIAS_REPEATS} repeats."),
    _switch("segments", "Add the leaves by rate, with their conditions and held-out rates."),
    Option("predictions", OWN, File(), "Write each test row's answer here. With -, print only them."),
    *TRAINING, *DECIDING,
]
REPORT = [
    *(it for it in EVALUATE if it.name not in ("predictions", "segments")),
    DEPTH, DETAILS,
]
COMPARE = [
    Option("settings", OWN, Texts(), "One setting to test: learning options, --ignore or --only. Repeat it.",
           singular="with", metavar='"OPTIONS"'),
    _switch("pruning", "Compare all the pruning methods."),
    Option("vary", OWN, Variation(), "Try each value of one option: min-leaf=1,2,5,10."),
    FOLDS, REPEATS._replace(default=10), TEST, JOBS, CLUSTER, POSITIVE,
]
TUNE = [
    FOLDS._replace(
        default=None, help="Test the search on N folds.  [default: 5; on a large table, one held-out part]"),
    JOBS, CLUSTER, POSITIVE,
]
PRUNE = [
    Option("method", OWN, Choice(*METHODS),
           "One of those above.  [default: ebp; ccp with --path or for a regression tree]", metavar="METHOD"),
    _switch("trace", "Show the figures and the verdict at each test."),
    _switch("path", "ccp: list the subtree that each alpha gives."),
    Option("at", OWN, Texts(), 'Only cut this node to a leaf: "outlook=sunny,humidity<=75".', (),
           metavar="PATH"),
    Option("leaves", OWN, Whole(1), "Keep the subtree of at most N leaves that errs least."),
    JOBS, POSITIVE,
]
PRUNE_SETTINGS = [  # the learning options that it takes
    "confidence", "bound", "z", "raising", "ties", "alpha", "standard_errors", "risk", "prune_folds",
    "seed", "entropy_rise", "penalty", "collapse", "global_pruning",
]
EXPLAIN = [
    Option("at", OWN, Texts(), 'The node: "outlook=sunny,humidity<=75".', (), metavar="PATH"),
    Option("attributes", OWN, Texts(), "Calculate only this attribute, in full.", (), "attribute",
           metavar="NAME"),
    _switch("below", "Go on to every node below.", singular="all"),
    _switch("brief", "Print only each node's table of scores."),
    _switch("one_criterion", "Calculate in full, but only the criterion in use."),
    Option("propose", OWN, Texts(), 'Score a split of your own: "humidity<=80".', (), metavar="TEST"),
    JOBS, VALIDATION,
]
WORKBENCH = [
    MODEL._replace(help="Start from this saved tree."),
    _switch("bare", "Start from the root alone, with no tests."),
    Option("split", OWN, Percentage(1, 100),
           "Train on this share of DATA, and hold the rest out.  [default: 66; all, below 100 rows]"),
    TEST._replace(help="Train on DATA, and hold out the rows of this file."),
    _switch("all_rows", "Train on all of DATA, and hold no rows out."),
    JOBS, VALIDATION, POSITIVE,
]
PLOT = [
    FOLDS, REPEATS, TEST,
    POSITIVE,
    MODEL._replace(help="Use this saved model, and train none."),
    Option("attributes", OWN, Names(), "boundary: the axes.  [default: the two most tested]", metavar="X,Y"),
    JOBS,
]
# fmt: on
RANKING_PLOTS = "roc", "gains", "lift", "calibration"
PLOTS = {  # which of those each has a use for
    "learning": ["folds", "repeats", "test"],
    "complexity": ["folds", "repeats", "test"],
    **{kind: ["folds", "repeats", "test", "positive", "model"] for kind in RANKING_PLOTS},
    "boundary": ["attributes", "model"],
    "impurity": [],
}


def every_option() -> list[Option]:
    """Of two with one flag, the later counts."""
    from dtcli.api.calls.exercise import EXERCISE
    from dtcli.prepare.settings import Division, Preparation

    elsewhere = [*EXERCISE, *Preparation.options().values(), *Division.options().values()]
    form = Option("form", OWN, Choice(*TRAIN_FORMATS, *PLOT_FORMATS, *DATA_FORMATS), "", singular="format")
    own = [form, HISTOGRAMS, *WORKBENCH, *SHOW, *PREDICT, *EVALUATE, *COMPARE, *PRUNE, *EXPLAIN, *PLOT]
    return [*elsewhere, *own, *learning_options().values(), *reading_options().values()]
