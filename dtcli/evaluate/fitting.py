"""How a model does on the rows that it was trained on."""

from typing import Any, NamedTuple

from dtcli.data.table import Table
from dtcli.evaluate.bill import Bill, attribute_bill, error_bill, per_row
from dtcli.evaluate.confusion import Confusion
from dtcli.evaluate.residuals import Residuals
from dtcli.evaluate.score import counted_rows, fit, residuals
from dtcli.learn.trainer import training_totals
from dtcli.model.predictor import Predictor


class Fitting(NamedTuple):
    result: Confusion | Residuals
    bill: Bill  # per row

    @staticmethod
    def of(model: Predictor, table: Table) -> "Fitting":
        totals, bill = training_totals(table, None), attribute_bill(model, table, counted_rows(table, None))
        result = residuals(model, table, None, totals) if model.schema.regression else fit(model, table)
        if isinstance(result, Confusion):
            bill = error_bill(model, result, totals) | bill
        return Fitting(result, per_row([bill], result.total))

    def to_json(self) -> dict[str, Any]:
        return (
            self.result.to_json() if isinstance(self.result, Confusion) else self.result.figures
        ) | self.bill
