"""The calculation that chooses the test at a node."""

import os
from collections.abc import Iterable
from typing import Any

from dtcli.api import arguments
from dtcli.api.arguments import EXPLAIN_FORMATS
from dtcli.api.files import Data, Target
from dtcli.api.request import Request
from dtcli.api.results import Display, Result, Scheme
from dtcli.api.wording import in_keywords
from dtcli.errors import SettingsError
from dtcli.learn.greedy.criteria import CRITERIA
from dtcli.learn.tree.learner import one_tree
from dtcli.render.reports.document import Block
from dtcli.render.reports.explain.calculation import explanation_blocks
from dtcli.render.reports.explain.calculation_json import explanation_json
from dtcli.render.reports.explain.proposals import counts_blocks, counts_json
from dtcli.teach.explanation import Explainer
from dtcli.teach.proposals import looks_like_counts, parse_counts


class ExplanationResult(Result):
    formats = EXPLAIN_FORMATS

    def __init__(self, calculations: Explainer, request: Request) -> None:
        self._calculations, self.data, self.options = calculations, request.name, request.changes
        self.scheme: Scheme = request.scheme()
        self._brief = request["brief"]

    def to_json(self) -> dict[str, Any]:
        return explanation_json(self._calculations, self._brief) | {"scheme": self.scheme.to_json()}

    def document(self, display: Display) -> Iterable[Block]:
        return explanation_blocks(self._calculations, self._brief)


class CountsResult(Result):
    """The figures of a split that is given as class counts."""

    formats = EXPLAIN_FORMATS

    def __init__(self, request: Request) -> None:
        others = [name for name in request.changes if name not in ("algorithm", "criterion", "missing")]
        request.refuse(
            "needs DATA, not counts", *others, "at", "attributes", "below", "propose", "validation"
        )
        settings = one_tree(request.learner, "explain", "Leave it out.")
        if request.changes.get("missing", "branch") not in ("fractional", "branch"):
            raise SettingsError("With counts, --missing must be fractional or branch.")
        only = CRITERIA[settings.criterion].key if request["one_criterion"] else None
        self._counter, self._split = parse_counts(request.data, settings.missing == "branch", only)
        self._criterion, self._brief = settings.criterion, request["brief"]
        self.data, self.options = "the counts", request.changes

    def to_json(self) -> dict[str, Any]:
        return counts_json(self._counter, self._split)

    def document(self, display: Display) -> Iterable[Block]:
        return counts_blocks(self._counter, self._split, self._criterion, self._brief)


def are_counts(data: Data) -> bool:
    if isinstance(data, str):
        return data != "-" and looks_like_counts(data) and not os.path.lexists(data)
    return isinstance(data, list | tuple) and bool(data) and all(isinstance(it, list | tuple) for it in data)


@in_keywords
def explain(data: Data, target: Target = None, **options: Any) -> ExplanationResult | CountsResult:
    """What `dtree explain` prints: for the root or the node `at`, and with `below` for all under it too.

    In place of data it takes each branch's class counts: "6,0 1,5" or [[6, 0], [1, 5]].
    """
    request = Request(data, options, arguments.EXPLAIN, target)
    if are_counts(data):
        return CountsResult(request)
    wanted = request["at"], request["attributes"], request["below"], request["propose"]
    with request.resources():
        learner = request.learner  # as it was typed, for a refusal to name
        table, held_out = request.tables()
        explainer = Explainer(table, learner, held_out, *wanted, request["one_criterion"])
        return ExplanationResult(explainer, request)
