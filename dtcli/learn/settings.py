"""Everything that decides which tree is learnt. Imports nothing heavy, so that --help stays quick."""

from dataclasses import dataclass

from dtcli.errors import SettingsError


@dataclass(frozen=True)
class Settings:
    """The defaults are J48's."""

    nominal_splits: str = "multiway"  # or "binary": one value against the rest
    min_leaf: float = 2
    mdl_correction: bool = True
    midpoints: bool = False
    collapse: bool = True
    prune: str = "ebp"  # or "rep", "none"
    confidence: float = 0.25
    raising: bool = True
    prune_folds: int = 3
    laplace: bool = False
    seed: int = 1

    def __post_init__(self) -> None:
        if not 0 < self.confidence <= 0.5:
            raise SettingsError(f"--confidence must be above 0 and at most 0.5, not {self.confidence:g}.")
