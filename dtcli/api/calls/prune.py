"""Pruning a finished tree."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from dtcli.api import arguments
from dtcli.api.arguments import IMAGE_FORMATS, TRAIN_FORMATS, TREE_ALONE
from dtcli.api.files import Data, FilePath, refuse_shared_input
from dtcli.api.model import TrainedModel, load
from dtcli.api.request import Request
from dtcli.api.results import Display, Result
from dtcli.api.wording import in_keywords
from dtcli.data.table import Table
from dtcli.errors import DtreeError, SettingsError
from dtcli.evaluate.fitting import size_and_errors
from dtcli.learn.prune.repruning import PruningRun, cut_by_hand, fresh_settings, run_pruning
from dtcli.model.kinds import one_tree
from dtcli.model.tree_model import TreeModel
from dtcli.render.reports.document import Document
from dtcli.render.reports.pruning import path_json, pruning_report
from dtcli.render.reports.trace import trace_json
from dtcli.render.terminal.screen import Screen

_CHOOSE = "needs one tree of the path: give --alpha, or DATA."
_NOT_PRUNED = {  # by algorithm; a cut would undo a compact tree's ranking, and an optimal tree's proof
    "oner": "A OneR model has one test, and is not pruned. For fewer ranges, raise --min-bucket.",
    "compact": "A compact tree is fitted to its size. Train it again with a lower --max-leaves.",
    "optimal": "An optimal tree is fitted to its size. Train it again with a lower --max-leaves.",
}


class PruningResult(Result):
    """A tree before and after pruning."""

    formats = TRAIN_FORMATS

    def __init__(self, model: TrainedModel, full: TreeModel, run: PruningRun, table: Table | None) -> None:
        self._full, self._run, self._tested = full, run, table is not None
        self._pruned = model.replaced(run.model).with_positive(model.positive) if run.model else None
        self.before = size_and_errors(full, table)
        self.after = size_and_errors(run.model, table) if run.model else None

    @property
    @in_keywords
    def model(self) -> TrainedModel:
        if self._pruned is None:
            raise SettingsError(f"A pruned model {_CHOOSE}")
        return self._pruned

    def to_json(self) -> dict[str, Any]:
        run = self._run
        figures = {
            "method": run.method,
            "alpha": run.alpha,
            "before": self.before,
            "after": self.after,
            "path": run.path and path_json(run),
            "cross_validated": run.cross_validated if run.path and self._tested else None,
            "trace": run.passes and trace_json(self._full, run),
            "scheme": self.scheme and self.scheme.to_json(),
        }
        return {key: value for key, value in figures.items() if value is not None}

    def document(self, display: Display) -> Document:
        drawn = display if display.form == "weka" else display._replace(form="tree")
        tree = self._pruned.block(drawn) if self._pruned else None
        return pruning_report(self._full, self._run, self.before, self.after, self.data, tree)

    def check(self, display: Display) -> None:
        super().check(display)
        if display.form in TREE_ALONE:
            if self._run.path or self._run.passes is not None:
                raise SettingsError(
                    f"--format {display.form} prints the tree alone. Leave out --trace and --path."
                )
            self.model.check(display)

    def write(self, path: Path, display: Display) -> None:
        if display.form in IMAGE_FORMATS:
            return self.model.write(path, display)
        return super().write(path, display)

    def lines(self, display: Display, screen: Screen) -> Iterable[str]:
        if display.form in TREE_ALONE:
            return self.model.lines(display._replace(fold=False), screen)
        return super().lines(display, screen)


@in_keywords
def prune(model: FilePath | TrainedModel, data: Data = None, **options: Any) -> PruningResult:
    """What `dtree prune` prints. If the `method` needs no `data`, the trees are only tested on it."""
    request = Request(data, options, arguments.PRUNE)
    method, trace, path, changes = request["method"], request["trace"], request["path"], request.changes
    growing = [name for name in changes if name not in arguments.PRUNE_SETTINGS]
    request.refuse("is for training, but this tree is grown already", *growing)
    if method == "rep" and data is None:
        raise SettingsError("--method rep needs DATA: rows that the tree was not trained on.")
    if path and method not in (None, "ccp"):
        raise SettingsError(f"--path is for --method ccp, not {method}. Leave one of them out.")
    if by_hand := request.given("at", "leaves"):
        request.refuse(
            f"is for a pruning method, but {by_hand[0]} says what to cut", "method", "trace", "path", *changes
        )
    refuse_shared_input(model, data)
    loaded = load(model).with_positive(request["positive"])
    full = one_tree(loaded.learnt, "prune", "Train it again with the pruning that you want.")
    if refusal := _NOT_PRUNED.get(str(full.settings.get("algorithm"))):
        raise DtreeError(refusal)
    method = method or ("ccp" if path or full.schema.regression else "ebp")
    settings = replace(fresh_settings(full, method), **changes)
    for refusal in settings.unused({name: settings.options()[name] for name in changes}, "prune").values():
        raise SettingsError(refusal)
    if settings.prune_folds and method != "ccp":
        raise SettingsError(f"--prune-folds (-N) is for choosing alpha. {method} holds no rows out here.")
    with request.resources():
        table = None if data is None else request.test_table(full, data)
        if by_hand:
            run = cut_by_hand(full, settings, request["at"], request["leaves"])
        else:
            run = run_pruning(full, settings, table, trace, path)
        result = PruningResult(loaded, full, run, table)
    if trace and run.model is None:
        raise SettingsError(f"--trace {_CHOOSE}")
    result.data, result.options = "" if data is None else request.name, changes
    result.scheme = request.scheme(loaded)
    if run.model:
        result.model.scheme = result.scheme
    return result
