"""The metrics by which settings are chosen and compared. Loads no numpy."""

import re
from typing import Any, NamedTuple
from unicodedata import normalize

from dtcli.data.schema import Schema
from dtcli.errors import SettingsError
from dtcli.messages import quoted
from dtcli.options.values import Unfit, ValueType, either


class Metric(NamedTuple):
    key: str  # in JSON
    title: str
    spellings: tuple[str, ...] = ()  # besides the key; of letters and digits alone
    more_is_better: bool = False
    for_numbers: bool = False

    @property
    def name(self) -> str:
        """As --metric has it."""
        return self.key.replace("_", "-")


ACCURACY = Metric("accuracy", "accuracy", ("acc", "error", "errorrate"), more_is_better=True)
ROC_AREA = Metric("roc_area", "ROC area", ("auc", "roc", "rocauc", "aucroc", "auroc"), more_is_better=True)
LOG_LOSS = Metric("log_loss", "log loss", ("neglogloss", "crossentropy", "deviance"))
BRIER = Metric("brier", "Brier score", ("brierscore", "negbrierscore"))
COST = Metric("cost", "cost", ("costs", "meancost"))
RMSE = Metric(  # on the same rows, these all put models in one order
    "rmse",
    "RMSE",
    ("mse", "r2", "meansquarederror", "rootmeansquarederror", "negmeansquarederror"),
    for_numbers=True,
)
MAE = Metric("mae", "MAE", ("meanabsoluteerror", "negmeanabsoluteerror"), for_numbers=True)
OF_PROBABILITIES = ROC_AREA, LOG_LOSS, BRIER
METRICS = {it.name: it for it in (ACCURACY, ROC_AREA, LOG_LOSS, BRIER, COST, RMSE, MAE)}


class MetricName(ValueType):
    """Case, spaces and punctuation don't matter."""

    def parse(self, text: str) -> str:
        return self.checked(text)

    def checked(self, value: Any) -> str:
        word = re.sub(r"[\W_]", "", normalize("NFKC", str(value)).lower())
        for name, metric in METRICS.items():
            if word == name.replace("-", "") or word in metric.spellings:
                return name
        raise Unfit(either([repr(it) for it in METRICS]), value)


def metric_for(name: str | None, schema: Schema, has_costs: bool) -> Metric:
    """The one that is named, if it suits the class. With no name, the usual one."""
    if name is None:
        return RMSE if schema.regression else COST if has_costs else ACCURACY
    metric = METRICS[name]
    if metric.for_numbers != schema.regression:
        others = either([it.name for it in METRICS.values() if it.for_numbers == schema.regression])
        kind = "is a number" if schema.regression else "has labels"
        raise SettingsError(
            f"--metric {name} doesn't suit {quoted(schema.target.name)}, which {kind}. Use {others}."
        )
    if metric == COST and not has_costs:
        raise SettingsError("--metric cost needs costs. Give --cost, --cost-matrix or --class-weight.")
    return metric
