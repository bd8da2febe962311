"""The settings that decide what is cut from a grown tree."""

from dataclasses import dataclass

from dtcli.errors import SettingsError


@dataclass(frozen=True)
class PruneSettings:
    """The defaults are J48's."""

    collapse: bool = True
    prune: str = "ebp"  # or "rep", "none"
    confidence: float = 0.25
    raising: bool = True
    prune_folds: int = 3

    def __post_init__(self) -> None:
        if not 0 < self.confidence <= 0.5:
            raise SettingsError(f"--confidence must be above 0 and at most 0.5, not {self.confidence:g}.")
        if self.prune_folds < 2:
            raise SettingsError(f"--prune-folds must be 2 or more, not {self.prune_folds}.")
