"""Text, numbers and expressions, written so that SQLite, DuckDB and PostgreSQL all take them exactly."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache

from dtcli.data.schema import Attribute
from dtcli.errors import DtreeError
from dtcli.render.text import printable

DIGITS = "'0123456789'"
IS_SQLITE = "CAST(0.1 AS REAL) = CAST(0.1 AS FLOAT8)"  # elsewhere a REAL has only four bytes
IS_DUCKDB = "1 / 2 > 0"
SHORT_LIST = 4  # DuckDB makes a join of a longer IN, which would change the order of the rows
MOST_LISTS = 100  # each OR nests deeper
WIDTH = 120  # of a line, where it can be broken
# Users' text and remarks stay whole. Otherwise a line may be broken at these places, the best first.
_WHOLE = r"""'[^']*'|"[^"]*"|/\*.*?\*/|--[^\n]*"""
_BREAKS = r"(?<!CASE) (?=WHEN |ELSE )", r" (?=OR |AND |THEN |\+ )", r"(?<=,) (?='_+[,)] |[^'])"


def stage(name: str, remark: str, columns: Iterable[str], source: str) -> str:
    listing, end = packed(columns), f" FROM {source})"
    is_full = len(listing.rpartition("\n")[2] + end) > WIDTH
    return f"{name} AS (SELECT  -- {remark}\n{listing}" + (f"\n {end}" if is_full else end)


def materialized(definition: str) -> str:
    return re.sub(r"^(\w+ AS) \(", r"\1 MATERIALIZED (", definition)


def packed(columns: Iterable[str]) -> str:
    """Short ones share a line."""
    lines: list[str] = []
    for column in columns:
        if lines and len(lines[-1]) + len(column) + 2 < WIDTH and "\n" not in lines[-1] + column:
            lines[-1] += f", {column}"
        else:
            lines.append(wrapped(column, "  "))
    return ",\n".join(lines)


def wrapped(code: str, indent: str = "") -> str:
    """In lines of about WIDTH."""
    masked = re.sub(_WHOLE, lambda it: it[0][0] + "_" * (len(it[0]) - 1), code)
    lines, start = [], 0
    for line in masked.split("\n"):
        end, margin = start + len(line), indent
        while (room := WIDTH - len(margin)) < end - start and (
            place := _break(masked[start : start + 2 * room], room)
        ):
            lines.append(margin + code[start : start + place])
            start, margin = start + place + 1, indent + " " * (len(line) - len(line.lstrip()) + 4)
        lines.append(margin + code[start:end])
        start = end + 1
    return "\n".join(lines)


def _break(text: str, room: int) -> int:
    """The best place that leaves the line well filled, or else the last that fits. 0 if there is none."""
    text = text.partition("\n")[0]
    kinds = [[it.start() for it in re.finditer(kind, text) if text[: it.start()].strip()] for kind in _BREAKS]
    fitting = [max((at for at in places if at <= room), default=0) for places in kinds]
    beyond = min((at for places in kinds for at in places), default=0)
    return next((at for at in fitting if at > 0.6 * room), max(fitting) or beyond)


def identifier(name: str) -> str:
    return quoted(name, '"')


def label(text: str) -> str:
    """A tested label, as `cells` holds it."""
    return text if is_writable(text) else printable(text)


def quoted(text: str, mark: str = "'") -> str:
    if not is_writable(text):
        raise DtreeError(f"SQL can't hold the control character in {text!r}. Use --format python.")
    return mark + text.replace(mark, mark * 2) + mark


def is_writable(text: str) -> bool:
    plain = text.replace("\n", "").replace("\t", "")
    return printable(plain) == plain


def ascii_lower(text: str) -> str:
    """What LOWER gives where it knows only ASCII, as in SQLite."""
    return text.encode().lower().decode()


def double(expression: object) -> str:
    """FLOAT8 is the shortest name that all three have for a double."""
    return f"CAST({expression} AS FLOAT8)"


@lru_cache(4096)
def literal(number: float) -> str:
    """As arithmetic on whole numbers, which is exact. SQLite can misread a decimal's last digit."""
    top, bottom = Decimal(repr(number)).as_integer_ratio()
    if max(abs(top), bottom) < 2**53:
        return f"{top}e0" if bottom == 1 else f"{double(top)} / {bottom}"
    top, bottom = float(number).as_integer_ratio()
    spare = max(top.bit_length() - 53, 0)
    sign, power = ("*", spare) if spare else ("/", bottom.bit_length() - 1)
    return double(top >> spare) + "".join(f" {sign} {2 ** min(left, 62)}" for left in range(power, 0, -62))


def number(value: float) -> str:
    """A double, in digits that a person can read. With no exponent, DuckDB would take it for a DECIMAL."""
    if value and not 1e-9 < abs(value) < 1e15:
        return f"({literal(value)})"
    text = f"{value:.18g}" if abs(_excess(value)) > 0.49 else repr(value).removesuffix(".0")
    return text if "e" in text else f"{text}e0"


def threshold(value: float) -> str:
    """As short as it was typed, if that is exact. Read too high, it still parts the same cells."""
    text = repr(value).removesuffix(".0")
    return text if len(text) < 16 and "e" not in text and _excess(value) > -0.49 else number(value)


def _excess(value: float) -> float:
    """Of the shortest decimal over the double, in last places. Near a half, SQLite may misread it."""
    return float((Decimal(repr(value)) - Decimal(value)) / Decimal(math.ulp(value)))


def as_typed(column: str, text: str) -> str:
    """`text` as the column's type writes it, which tells what that type is."""
    return f"CAST(COALESCE(NULLIF({column}, {column}), '{text}') AS TEXT)"


def refused(attribute: Attribute, column: str, remedy: str) -> str:
    """Fails when it is reached. SQLite quotes the text as a bad JSON path, the others as a bad number."""
    rest = quoted(f" in {attribute.name}: {remedy}")
    message = f"'Cannot read ' || COALESCE(CAST({column} AS TEXT), 'NULL') || {rest}"
    opening = by_engine("JSON_EXTRACT('0',", "(")  # PostgreSQL has no such function
    return f"CAST({opening}{message}) AS BIGINT)"


def by_engine(in_sqlite: str, elsewhere: str) -> str:
    """By a nested comment, which only SQLite ends at the first */."""
    return f"/* /* only in SQLite */ {in_sqlite} -- */ {elsewhere}\n        "


def case(results: Mapping[str, str], otherwise: str | None = None) -> str:
    whens = "".join(f"\n      WHEN {condition} THEN {result}" for condition, result in results.items())
    return f"CASE{whens} END" if otherwise is None else f"CASE{whens}\n      ELSE {otherwise} END"


def replaced(text: str, changes: Mapping[str, str]) -> str:
    for old, new in changes.items():
        text = f"REPLACE({text}, '{old}', '{new}')"
    return text


def listed(texts: Iterable[str]) -> str:
    return ", ".join(map(quoted, texts))


def among(subject: str, texts: Sequence[str]) -> str:
    """`subject IN (texts)`, as short lists with OR between them."""
    lists = [texts[at : at + SHORT_LIST] for at in range(0, len(texts), SHORT_LIST)]
    if len(lists) > MOST_LISTS:
        whens = " ".join(f"WHEN {quoted(text)} THEN TRUE" for text in texts)
        return f"CASE {subject} {whens} ELSE {subject} <> {subject} END"
    if not lists:
        return f"{subject} <> {subject}"  # false, unless it is NULL
    return " OR ".join(f"{subject} IN ({listed(it)})" if it[1:] else f"{subject} = {listed(it)}" for it in lists)


def not_among(subject: str, texts: Sequence[str]) -> str:
    if len(texts) > SHORT_LIST:
        return f"NOT ({among(subject, texts)})"
    return f"{subject} NOT IN ({listed(texts)})" if texts[1:] else f"{subject} <> {listed(texts)}"


def greatest(names: Sequence[str]) -> str:
    """SQLite has no GREATEST."""
    whens = [
        f"WHEN {' AND '.join(f'{name} >= {other}' for other in names[at:])} THEN {name}"
        for at, name in enumerate(names[:-1], 1)
    ]
    return f"CASE {' '.join(whens)} ELSE {names[-1]} END"
