"""Decision trees with the exact answers of Weka's J48."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from dtcli.errors import DtreeError, SettingsError
from dtcli.version import VERSION

if TYPE_CHECKING:
    from dtcli.api.calls.check import check
    from dtcli.api.calls.compare import compare, comparison
    from dtcli.api.calls.convert import convert
    from dtcli.api.calls.datasets import dataset, datasets
    from dtcli.api.calls.describe import describe
    from dtcli.api.calls.evaluate import cross_validate, evaluation
    from dtcli.api.calls.exercise import exercise
    from dtcli.api.calls.explain import explain
    from dtcli.api.calls.plot import plot
    from dtcli.api.calls.predict import predict
    from dtcli.api.calls.prune import prune
    from dtcli.api.calls.report import report
    from dtcli.api.calls.split import split
    from dtcli.api.calls.train import train, training
    from dtcli.api.calls.tune import tune
    from dtcli.api.model import Model, load
    from dtcli.api.workbench.bench import Workbench

__version__ = VERSION
__all__ = [
    "DtreeError",
    "Model",
    "SettingsError",
    "Workbench",
    "check",
    "compare",
    "comparison",
    "convert",
    "cross_validate",
    "dataset",
    "datasets",
    "describe",
    "evaluation",
    "exercise",
    "explain",
    "load",
    "plot",
    "predict",
    "prune",
    "report",
    "split",
    "train",
    "training",
    "tune",
]

# Any other name has a module of its own in api/calls.
_MODULES = {
    "Model": "model",
    "Workbench": "workbench.bench",
    "load": "model",
    "comparison": "calls.compare",
    "cross_validate": "calls.evaluate",
    "dataset": "calls.datasets",
    "evaluation": "calls.evaluate",
    "training": "calls.train",
}

if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name: str) -> Any:
        """The calls need numpy, so each is imported on first use."""
        if name not in __all__:
            raise AttributeError(f"module 'dtcli' has no attribute {name!r}")
        return getattr(import_module(f"dtcli.api.{_MODULES.get(name, f'calls.{name}')}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
