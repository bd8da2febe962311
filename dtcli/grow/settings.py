"""The settings that shape a tree while it grows."""

import math
from dataclasses import dataclass

from dtcli.errors import SettingsError


@dataclass(frozen=True)
class GrowSettings:
    """The defaults are J48's."""

    nominal_splits: str = "multiway"  # or "binary": one value against the rest
    min_leaf: float = 2
    mdl_correction: bool = True
    midpoints: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.min_leaf < math.inf:
            raise SettingsError(f"--min-leaf must be 0 or more, not {self.min_leaf:g}.")
