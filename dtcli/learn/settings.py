"""Everything that decides which tree is learnt. Imports nothing heavy, so that --help stays quick."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from dtcli.errors import DtreeError, SettingsError
from dtcli.grow.settings import GrowSettings
from dtcli.prune.settings import PruneSettings


@dataclass(frozen=True)
class Settings(PruneSettings, GrowSettings):
    """The defaults are J48's."""

    laplace: bool = False
    seed: int = 1

    def __post_init__(self) -> None:
        GrowSettings.__post_init__(self)
        PruneSettings.__post_init__(self)

    @classmethod
    def of(cls, saved: Mapping[str, Any]) -> "Settings":
        """The settings that a model was learnt with."""
        try:
            return cls(**{field.name: saved[field.name] for field in fields(cls) if field.name in saved})
        except (TypeError, SettingsError) as error:
            raise DtreeError(
                'The "settings" in the model are damaged. Restore it, or train it again.'
            ) from error
