"""The digits that a table's floats can't hold, so that `convert` can write them all the same."""

import re
from decimal import Decimal

from dtcli.data.table import Table
from dtcli.io.source import Source
from dtcli.io.text.block import SAFE_LENGTH
from dtcli.io.values.numbers import plain_digits

FINE_FRACTION = re.compile(r":\d\d[.,](\d{3}\d*[1-9])")


def lost_digits(source: Source, table: Table) -> dict[int, dict[int, str]]:
    """By attribute and row: the whole of a long number, or a date's fraction of a second."""
    attributes, start = table.schema.attributes, 0
    lost: dict[int, dict[int, str]] = {
        at: {} for at, it in enumerate(attributes) if it.kind in ("numeric", "date")
    }
    for block in (block for batch in source.batches() for block in batch):
        for at, found in lost.items():
            column = source.first_column + at
            rows = block.long_rows(column)
            texts, codes, _ = block.words(column, rows)
            for row, code in zip((rows + start).tolist(), codes.tolist(), strict=True):
                if len(text := texts[code] or "") <= SAFE_LENGTH:
                    continue
                if attributes[at].kind == "numeric":
                    digits = _long_number(text, float(table.columns[at][row]))
                else:
                    fine = None if attributes[at].date_pattern else FINE_FRACTION.search(text)
                    digits = fine[1] if fine else None
                if digits:
                    found[row] = digits
        start += len(block)
    return {at: found for at, found in lost.items() if found}


def _long_number(text: str, value: float) -> str | None:
    if text == repr(value) or not value:
        return None
    for mark in ".,":
        if (digits := plain_digits(text, mark)) and float(digits) == value:
            return None if Decimal(digits) == Decimal(repr(value)) else str(Decimal(digits))
    return None
