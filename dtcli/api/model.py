"""A learnt model, as Python's users meet it. pandas is loaded only for the answers that need it."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import dtcli
from dtcli.api.arguments import TREE
from dtcli.api.files import Data, FilePath, is_frame, name_of
from dtcli.api.results import Result
from dtcli.api.shown_model import ShownModel
from dtcli.api.wording import in_keywords
from dtcli.model import base
from dtcli.model.kinds import member, one_tree
from dtcli.ranking.options import POSITIVE
from dtcli.ranking.positive import with_positive
from dtcli.render.formats import suited

if TYPE_CHECKING:
    import pandas as pd

    from dtcli.api.answers import PandasAnswers
    from dtcli.api.calls.evaluate import EvaluationResult
    from dtcli.api.nodes import NodeView
    from dtcli.api.segments import SegmentTable


class TrainedModel(ShownModel):
    """What `train` and `load` return. Keywords for reading, such as `delimiter`, go with any data."""

    def __init__(self, learnt: base.Model, name: str, source: Data | None = None) -> None:
        """The labels take their type from `source`, if it is a DataFrame."""
        self.learnt, self.data, self.options = learnt, name, learnt.settings
        if is_frame(source):
            from dtcli.api.answers import labels_of

            self._labels = labels_of(learnt.schema, source)

    @property
    def classes(self) -> list[Any]:
        """The labels, sorted, as `predict_proba`'s columns are. Empty for a quantity."""
        from dtcli.api.answers import sorted_labels

        return list(sorted_labels(self._labels).values())

    @property
    def settings(self) -> dict[str, Any]:
        """How the model was learnt."""
        return dict(self.learnt.settings)

    @property
    def leaves(self) -> int:
        """The leaves of all its trees, or its rules."""
        return self.learnt.leaves

    @property
    def depth(self) -> int:
        return int(one_tree(self.learnt, "depth", _PICK_ONE).tree.depths.max())

    @property
    def root(self) -> "NodeView":
        from dtcli.api.nodes import NodeView

        return NodeView(one_tree(self.learnt, "root", _PICK_ONE), list(self._labels), 0)

    @property
    def positive(self) -> str | None:
        """The class of interest, whose rate its trees, pictures and rules show."""
        return self.learnt.settings.get("positive")

    @in_keywords
    def with_positive(self, positive: Any) -> "TrainedModel":
        """A copy that records this class of interest. With None, the model itself."""
        if positive is None:
            return self
        shown = self.replaced(with_positive(self.learnt, POSITIVE.given(positive)))
        shown.scheme, shown._table, shown._rows_from = self.scheme, self._table, self._rows_from
        return shown

    @in_keywords
    def segments(self, data: Data | None = None, positive: Any = None, **reading: Any) -> "SegmentTable":
        """The leaves by rate, with their conditions. The rows of any `data` are the held-out ones."""
        from dtcli.api.request import Request
        from dtcli.api.segments import SegmentTable

        model = self.with_positive(positive)
        if data is None:
            return SegmentTable(model)
        request = Request(data, reading).without_learning()
        found = SegmentTable(model, request.test_table(one_tree(self.learnt, "--segments"), data))
        found.scheme = request.scheme(self)
        return found

    @in_keywords
    def member(self, tree: int | None) -> "TrainedModel":
        """One of an ensemble's trees, counting from 1. With None, the whole model."""
        if tree is None:
            return self
        chosen = self.replaced(member(self.learnt, TREE.given(tree)))
        chosen.scheme = self.scheme
        return chosen if chosen.learnt.schema.regression else chosen.with_positive(self.positive)

    @in_keywords
    def predict(
        self, data: Data, *, positive: Any = None, threshold: Any = None, top: Any = None, **reading: Any
    ) -> "pd.Series":
        """Each row's label or number, under the DataFrame's index. `threshold` or `top` decides."""
        return self._answers(data, reading).predictions(positive, threshold, top)

    def predict_proba(self, data: Data, **reading: Any) -> "pd.DataFrame":
        """Each row's probability of each class."""
        return self._answers(data, reading).probabilities()

    @in_keywords
    def reasons(self, data: Data, *, positive: Any = None, **reading: Any) -> "pd.Series":
        """Each row's path, rules or largest contributions, in words."""
        return self._answers(data, reading).reasons(positive)

    @in_keywords
    def contributions(self, data: Data, *, positive: Any = None, **reading: Any) -> "pd.DataFrame":
        """By row: what is `explained`, its `base`, and each attribute's Shapley value, as `c_NAME`."""
        return self._answers(data, reading).contributions(positive)

    def leaf_numbers(self, data: Data, **reading: Any) -> "pd.Series":
        """The leaf where each row ends, from 1 in printed order. A row that is spread gets its heaviest."""
        tree, answers = one_tree(self.learnt, "leaf_numbers", _PICK_ONE), self._answers(data, reading)
        return answers.series(answers.each(tree.leaf_numbers), "leaf")

    def paths(self, data: Data, **reading: Any) -> tuple[Any, Any, int]:
        """The `index` of each node on each row's way, as a CSR matrix's indices, pointers and width."""
        model = one_tree(self.learnt, "paths", _PICK_ONE)
        return *model.tree.paths(self._answers(data, reading).each(model.leaf_nodes)), len(model.tree)

    def test(self, data: Data, **reading: Any) -> "EvaluationResult":
        """The figures for rows that have a class."""
        return dtcli.evaluation(data, model=self, **reading)

    def prune(self, data: Data | None = None, **options: Any) -> "TrainedModel":
        """A pruned copy. The keywords are those of `dtcli.prune`, which gives the report too."""
        return dtcli.prune(self, data, **options).model

    def importance(self) -> "pd.DataFrame":
        """Which attributes matter, as `dtree show --importance` prints."""
        import pandas as pd

        from dtcli.evaluate.importance import Importance, importances

        return pd.DataFrame(importances(self.learnt), columns=Importance._fields).set_index("name")

    def export(
        self, form: str | None = None, depth: int | None = None, tree: int | None = None, **display: Any
    ) -> str:
        """The text that `dtree show` prints in this format. `tree` picks a `member`."""
        return Result.export(self.member(tree), form, depth, **display)

    @in_keywords
    def with_histograms(self, data: Data, **reading: Any) -> "TrainedModel":
        """The same tree, whose pictures show these rows at each test."""
        from dtcli.api.request import Request
        from dtcli.data.table import Table

        drawn = self.replaced(suited(self.learnt, None if self.learnt.kind == "tree" else "A histogram"))
        drawn.scheme = self.scheme
        if isinstance(data, Table):
            drawn._table = data
        else:
            drawn._table = Request(data, reading).without_learning().test_table(self.learnt, data)
            drawn._rows_from = f" Histograms: {name_of(data)}."
        return drawn

    def replaced(self, learnt: base.Model) -> "TrainedModel":
        """Another model of the same data, whose labels keep their type."""
        other = TrainedModel(learnt, self.data)
        if "_labels" in vars(self):
            other._labels = self._labels
        return other

    def to_json(self) -> dict[str, Any]:
        """What the model file holds."""
        import orjson

        return dict(orjson.loads(self.__getstate__()[0]))

    @cached_property
    def _labels(self) -> "pd.Series":
        from dtcli.api.answers import labels_of

        return labels_of(self.learnt.schema)

    @in_keywords
    def _answers(self, data: Data, reading: dict[str, Any]) -> "PandasAnswers":
        from dtcli.api.answers import PandasAnswers

        return PandasAnswers(self.learnt, self._labels, data, reading)

    def __getstate__(self) -> tuple[bytes, Any]:
        from dtcli.model.file.document import dumps

        return dumps(self.learnt), self._labels

    def __setstate__(self, state: tuple[bytes, Any]) -> None:
        from dtcli.model.file.document import loads

        TrainedModel.__init__(self, loads(state[0]), "a pickle")
        self._labels = state[1]


Model = TrainedModel  # as users know it, and as their pickles name it
_PICK_ONE = "Of an ensemble, model.member(1) gives the first tree."


@in_keywords
def load(path: "FilePath | TrainedModel") -> TrainedModel:
    """Read a model file. A model that is loaded already is handed back."""
    if isinstance(path, TrainedModel):
        return path
    from dtcli.model.file.document import load_model

    return TrainedModel(load_model(Path(path)), name_of(path))
