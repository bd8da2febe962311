"""The part of the Python export that reads a row's cells as `predict` reads a file's."""

from collections.abc import Iterable, Iterator, Mapping

from dtcli.data.schema import Attribute
from dtcli.io.values.dates import pattern_fault
from dtcli.render.code import reading
from dtcli.render.code.excerpt import excerpt_lines
from dtcli.render.code.python_cells import DateCells, LabelCells, NumberCells, TimeCells, read_cell

Cells = LabelCells | NumberCells | DateCells | TimeCells

_READ = '''

def read(row, name):
    """A cell as the tests see it, or None if it is missing or was never seen in training."""
    return read_cell(row.get(name), name, COLUMNS[name].read)'''


def reading_lines(attributes: Iterable[Attribute]) -> Iterator[str]:
    """Defines read(row, name), with the code for just these kinds of column."""
    columns = {attribute.name: _cells(attribute) for attribute in attributes}
    yield from excerpt_lines([*map(type, columns.values()), read_cell])
    yield "\n\n# How training read each column\nCOLUMNS = {"
    yield from (f"    {name!a}: {_call(cells)}," for name, cells in columns.items())
    yield "}"
    yield _READ


def _call(cells: Cells) -> str:
    """As source, without what is left at its default."""
    given = [
        f"{name}={it!a}" for name, it in cells._asdict().items() if it or name not in cells._field_defaults
    ]
    return f"{type(cells).__name__}({', '.join(given)})"


def _cells(attribute: Attribute) -> Cells:
    if attribute.kind == "nominal":
        return _label_cells(attribute)
    if attribute.kind == "date":
        pattern = attribute.date_pattern
        pattern = pattern if pattern and not pattern_fault(pattern) else None
        return DateCells(attribute.missing_words, attribute.date_order, pattern)
    if attribute.kind == "time":
        return TimeCells(attribute.missing_words, attribute.minutes_first)
    return NumberCells(
        attribute.missing_words,
        reading.missing_numbers(attribute),
        attribute.percent,
        attribute.decimal_comma,
        min([reading.misread_below(attribute), *attribute.range[:1]]),
    )


def _label_cells(attribute: Attribute) -> LabelCells:
    def named(codes: Mapping[str, int]) -> dict[str, str | None]:
        return {text: None if at == reading.MISSING else attribute.values[at] for text, at in codes.items()}

    known = reading.labels(attribute)
    exact = dict.fromkeys(attribute.missing_words) | {value: value for value in attribute.values}
    keys = named(known.numerals | known.keys)
    return LabelCells(
        exact,
        {} if keys == exact else keys,
        named(known.typed),
        named(known.truths),
        attribute.ignore_case,
        reading.lost_by_pandas(attribute),
    )
