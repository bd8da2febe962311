"""The input's own columns, for output that repeats them beside the predictions."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from dtcli.io.infer.naming import find_columns
from dtcli.io.match import Match
from dtcli.io.source import Block
from dtcli.io.values.readers import NumberReader
from dtcli.io.write.columns import InputColumn, NumberColumn, OutColumn, TextColumn, Untyped, unused_name


class InputColumns:
    """Delimited text repeats each cell as it is. With types, numbers and missing values are read first."""

    def __init__(self, match: Match, with_types: bool, keep: Sequence[str] = ()) -> None:
        """All of them, unless `keep` names some."""
        self.match, self.source, self.with_types = match, match.source, with_types
        self.source.select(range(len(self.source.names)))
        self.names = list(self.source.names)
        self.kept = find_columns(self.source.name, self.names, keep, "--keep") or range(len(self.names))
        if with_types:  # these formats need a name for row labels too
            for at in range(self.source.first_column):
                self.names[at] = self.names[at] or unused_name("row", self.names)
        self._attributes = {column: match.schema.attributes[at] for at, column in match.places.items()}
        self._attributes |= dict(enumerate(self.source.declared))
        self._readers: dict[int, NumberReader] = {}

    def columns(self, block: Block) -> list[OutColumn]:
        return [
            InputColumn(
                self.names[at], block, at, partial(self._converted, block, at) if self.with_types else None
            )
            for at in self.kept
        ]

    def _converted(self, block: Block, at: int) -> TextColumn | NumberColumn:
        name, attribute = self.names[at], self._attributes.get(at)
        missing = attribute.missing_words if attribute else ()
        if attribute and attribute.kind == "numeric" and not attribute.ignored:
            values = np.empty(len(block))
            if len(block):
                reader = NumberReader(
                    self.source, at, self.match.file_mark, replace(attribute, percent=False)
                )
                self._readers.setdefault(at, reader).read(block, values)
            return NumberColumn(name, values)
        texts, codes, _ = block.words(at)
        declared = self.source.declared[at].values if self.source.declared else ()
        # Rows leave before all values are known, so only a declaration can make a column nominal.
        kind = TextColumn if attribute and attribute.kind != "numeric" else Untyped
        return kind(name, [None if text in missing else text for text in texts], codes, declared or "string")
