"""Rows as an aligned table. They come in blocks, so a later block may have to widen a column."""

from collections.abc import Sequence
from typing import Any

from dtcli.io.write.columns import InputColumn, NumberColumn, OutColumn, WholeNumbers
from dtcli.io.write.text import Writer
from dtcli.render.terminal.screen import Screen, padded, width_of
from dtcli.render.text import decimal


class TableWriter(Writer):
    def __init__(self, file: Any, screen: Screen) -> None:
        super().__init__(file, screen.text)
        self.screen, self.widths = screen, list[int]()

    def header(self, columns: Sequence[OutColumn]) -> str:
        names = [self.shown(column.name) for column in columns]
        self.widths = list(map(width_of, names))
        self._widen([self._cells(column) for column in columns])
        rule = self.screen.rule(sum(self.widths) + 2 * (len(names) - 1))
        return f"{self.screen.paint(self._line(columns, names), 'bold')}\n{rule}\n"

    def rows(self, columns: Sequence[OutColumn]) -> bytes:
        cells = [self._cells(column) for column in columns]
        self._widen(cells)
        return "".join(self._line(columns, row) + "\n" for row in zip(*cells, strict=True)).encode()

    def _cells(self, column: OutColumn) -> list[str]:
        if isinstance(column, WholeNumbers):
            return [f"{value:.0f}" for value in column.values.tolist()]
        if isinstance(column, NumberColumn):
            return list(map(decimal, column.values.tolist()))
        texts = (column.as_text() if isinstance(column, InputColumn) else column).cells()
        return ["?" if text is None else self.shown(text) for text in texts]

    def _widen(self, cells: list[list[str]]) -> None:
        self.widths = [
            max([old, *map(width_of, set(new))]) for old, new in zip(self.widths, cells, strict=True)
        ]

    def _line(self, columns: Sequence[OutColumn], row: Sequence[str]) -> str:
        cells = zip(columns, row, self.widths, strict=True)
        return "  ".join(
            padded(text, width, isinstance(it, NumberColumn)) for it, text, width in cells
        ).rstrip()
