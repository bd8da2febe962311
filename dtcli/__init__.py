"""Decision trees with the exact answers of Weka's J48."""

from typing import TYPE_CHECKING, Any

from dtcli.errors import DtreeError, SettingsError
from dtcli.version import VERSION

if TYPE_CHECKING:
    from dtcli.api.verbs import Model, compare, cross_validate, load, train, tune

__version__ = VERSION
__all__ = ["DtreeError", "Model", "SettingsError", "compare", "cross_validate", "load", "train", "tune"]


if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name: str) -> Any:
        """The interface needs numpy, so it is imported on first use."""
        if name not in __all__:
            raise AttributeError(f"module 'dtcli' has no attribute {name!r}")
        from dtcli.api import verbs

        return getattr(verbs, name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
