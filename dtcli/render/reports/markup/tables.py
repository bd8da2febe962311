"""Every block that is a table as `Figures`, and those cut to the width of a printed page."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dtcli.render.reports.document import ConfusionMatrix, Figures, Summary
from dtcli.render.terminal.matrix import CORNER, with_totals
from dtcli.render.terminal.screen import width_of
from dtcli.render.text import amount, printable

# Widths count digits of the tables' type.
PAGE = 90  # across A4, between margins of 2 cm
LEAST_TEXT = 18  # a column of text wraps to fit the page, but no narrower
WIDEST_TITLE = 20  # over a column of figures; a longer one wraps
MANY_COLUMNS = 10  # more are set closer
SHORT_TABLE = 30  # lines

Tabular = Summary | Figures | ConfusionMatrix


class TableSlice(NamedTuple):
    """The columns of a table that fit side by side."""

    table: Figures
    widths: list[int]
    spacing: int

    @property
    def is_short(self) -> bool:
        """Whether to keep it on one page."""
        lines = (
            max(width_of(cell) // (width + 1) for cell, width in zip(row, self.widths, strict=True)) + 1
            for row in self.table.rows
        )
        return len(self.table.rows) <= SHORT_TABLE and sum(lines) <= SHORT_TABLE


def as_figures(block: Tabular) -> Figures:
    if isinstance(block, Summary):
        return Figures(["figure", "value", ""], block.rows, words=[2])
    if isinstance(block, Figures):
        return block
    *rows, sums = ([*map(amount, row)] for row in with_totals(block.weights))
    body = [[name, *row] for name, row in zip(block.classes, rows, strict=True)]
    return Figures([CORNER, *block.classes, "total"], body, footer=["total", *sums], caption=block.caption)


def is_text(table: Figures, column: int) -> bool:
    return column == 0 or column in table.words


def page_parts(block: Tabular) -> list[TableSlice]:
    """Columns that don't fit go on in another part, beside the rows' names again."""
    table = as_figures(block)
    parts = list(_parts(table))
    if isinstance(block, ConfusionMatrix) and parts[1:] and max(map(width_of, block.classes)) > 2:
        numbers = [str(number) for number in range(1, len(block.classes) + 1)]
        rows = [
            [f"{number} {name}", *("·" if it == "0" else it for it in row)]
            for number, (name, *row) in zip(numbers, table.rows, strict=True)
        ]
        return list(_parts(table._replace(header=[CORNER, *numbers, "total"], rows=rows)))
    return parts


def _parts(table: Figures) -> Iterator[TableSlice]:
    columns = zip(table.header, *table.rows, *filter(None, [table.footer]), strict=True)
    widths = [max(min(_width(title), WIDEST_TITLE), *map(_width, {*cells}), 1) for title, *cells in columns]
    spacing = 1 if len(widths) > MANY_COLUMNS else 2
    texts = [at for at in range(len(widths)) if is_text(table, at)]
    for _ in range(min(sum(widths) + spacing * len(widths) - PAGE, sum(widths))):
        if widths[widest := max(texts, key=widths.__getitem__)] <= LEAST_TEXT:
            break
        widths[widest] -= 1
    groups = [[0]]
    for at in range(1, len(widths)):
        if groups[-1][1:] and sum(widths[it] + spacing for it in [*groups[-1], at]) > PAGE:
            groups.append([0])
        groups[-1].append(at)
    for number, group in enumerate(groups):
        part = _columns(table, group)
        if number and table.caption:
            part = part._replace(caption=f"{table.caption}, continued")
        yield TableSlice(part, [widths[at] for at in group], spacing)


def _columns(table: Figures, chosen: list[int]) -> Figures:
    def cells(row: Sequence[str]) -> list[str]:
        return [row[at] for at in chosen] if row else []

    words = [place for place, at in enumerate(chosen) if at in table.words]
    rows = [*map(cells, table.rows)]
    return table._replace(header=cells(table.header), rows=rows, footer=cells(table.footer), words=words)


def _width(text: str) -> int:
    """Capitals and a few others are wider than a digit."""
    broad = sum(letter.isupper() + (letter in "mwMW%@&#+=<>") for letter in text)
    return width_of(printable(text)) + (broad + 1) // 2
