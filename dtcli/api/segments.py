"""A tree's leaves by rate, in training and on rows that it has not seen."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from dtcli.api.arguments import TABLE_FORMATS
from dtcli.api.model import TrainedModel
from dtcli.api.request import model_scheme
from dtcli.api.results import Display, Result
from dtcli.data.table import Ints, Table
from dtcli.errors import SettingsError
from dtcli.evaluate.segments import rarest_class, segments
from dtcli.model.kinds import one_tree
from dtcli.options.values import either
from dtcli.ranking.positive import positive_of
from dtcli.render.reports.document import Document, Remark, document_lines
from dtcli.render.reports.segments import segment_columns, segments_json, segments_report
from dtcli.render.terminal.screen import Screen

if TYPE_CHECKING:
    import pandas as pd

    from dtcli.evaluate.validation import Evaluation

ONE_TREE_EACH = (
    "Each fold or repeat tested another tree, so these leaves have no held-out rows. For those, test one "
    "tree: give --split 70 or --test FILE."
)
TREE_OF_SPLIT = (
    "These are the leaves of the tree that was tested, which saw only the training part. The tree of all the "
    "rows, which is the one drawn or saved, may have other leaves under these numbers."
)


class SegmentTable(Result):
    """The rates are those of the model's class of interest, or else of its rarest class."""

    formats = ("tree", *TABLE_FORMATS)

    def __init__(
        self,
        model: TrainedModel,
        table: Table | None = None,
        rows: Ints | None = None,
        remark: str = "",
        most: int | None = None,
    ) -> None:
        tree = one_tree(model.learnt, "--segments")
        positive = positive_of(tree)
        if positive is None and not tree.schema.regression:
            positive = rarest_class(tree)
        self._found, self._remark, self._most = segments(tree, positive, table, rows), remark, most
        self.data, self.options, self.scheme = model.data, model.options, model_scheme(model)

    @cached_property
    def figures(self) -> dict[str, Any]:
        """Its part of a report's JSON."""
        return segments_json(self._found)

    def blocks(self, form: str = "text") -> Document:
        """Its part of a report."""
        remarks = [Remark(self._remark)] if self._remark else []
        return [*segments_report(self._found, form, self._most), *remarks]

    def to_frame(self) -> "pd.DataFrame":
        """A row for each leaf, under its number."""
        import pandas as pd

        return pd.DataFrame(segment_columns(self._found)).set_index("leaf")

    def to_json(self) -> dict[str, Any]:
        return self.figures | {"scheme": self.scheme and self.scheme.to_json()}

    def document(self, display: Display) -> Document:
        return self.blocks(display.form)

    def lines(self, display: Display, screen: Screen) -> Iterable[str]:
        if display.form == "csv":  # one plain table, for other programs to read
            return document_lines(self.blocks("csv"), "csv", screen)
        return super().lines(display, screen)

    def check(self, display: Display) -> None:
        if display.form not in self.formats or display._replace(fold=False) != Display(display.form):
            raise SettingsError(
                "--segments takes no other option but --positive, --tree, -o and --format "
                f"{either(self.formats[2:])}."
            )


def tested_segments(
    model: TrainedModel, figures: "Evaluation | None", most: int | None = None
) -> SegmentTable:
    """Of the one tree that was tested or, failing that, of `model` on its training rows."""
    if figures is None:
        return SegmentTable(model, most=most)
    if (held_out := figures.held_out) is None:
        return SegmentTable(model, remark=ONE_TREE_EACH, most=most)
    tested = model.replaced(held_out.model).with_positive(model.positive)
    remark = "" if figures.method == "test" else TREE_OF_SPLIT
    return SegmentTable(tested, held_out.table, held_out.rows, remark, most)
