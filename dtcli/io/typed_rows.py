"""A table's rows as they stand in its file: $5,000 rather than 5000, and with the columns that it ignores."""

import os
from itertools import accumulate

import numpy as np

from dtcli.data.table import Ints, Table
from dtcli.io.options import ReadOptions
from dtcli.io.read import Data, is_path, open_match
from dtcli.io.source import Block
from dtcli.io.write.columns import InputColumn
from dtcli.runtime.feedback import notes_to

MOST_CELLS = 5_000_000  # their text is held in memory


class TypedRows:
    def __init__(self, names: list[str], blocks: list[Block]) -> None:
        self._names, self._blocks = names, blocks
        self._starts = np.array([0, *accumulate(map(len, blocks))])

    @classmethod
    def read(cls, data: Data, options: ReadOptions, table: Table) -> "TypedRows | None":
        """Of the `table` just read from `data`. None if that is very large, or no file to read again."""
        if not (is_path(data) and os.path.isfile(data)) or len(table) * len(table.columns) > MOST_CELLS:
            return None
        told_already = notes_to(lambda _: None)
        with told_already, open_match(table.schema, data, options, ()) as match:
            source = match.source
            source.select(range(len(source.names)))
            return cls(source.names, [block for batch in source.batches() for block in batch])

    def columns(self, rows: Ints) -> list[tuple[str, list[str]]]:
        """Each column's name, and its cells in these rising rows."""
        columns = [(name, list[str]()) for name in self._names]
        parts = np.split(rows, np.searchsorted(rows, self._starts[1:-1]))
        for block, start, part in zip(self._blocks, self._starts, parts, strict=False):
            for at, (name, cells) in enumerate(columns if len(part) else []):
                texts = InputColumn(name, block, at).as_text((part - start).astype(np.int32)).cells()
                cells += ["?" if text is None else text for text in texts]
        return columns
