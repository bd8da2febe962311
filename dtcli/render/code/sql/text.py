"""Text, numbers and expressions, written so that SQLite, DuckDB and PostgreSQL all take them exactly."""

import math
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache

from dtcli.data.schema import Attribute
from dtcli.errors import DtreeError
from dtcli.render.text import exact_number, printable

DIGITS = "'0123456789'"
IS_SQLITE = "CAST(0.1 AS REAL) = CAST(0.1 AS FLOAT8)"  # elsewhere a REAL has only four bytes
IS_DUCKDB = "1 / 2 > 0"
BLANKS = "source.dtree_blanks"  # a column with every character that is stripped from a cell's ends
ZERO_WIDTH = "\u200b\ufeff"
_IS_ASCII = "NOT GLOB '*[^ -~]*'"
SHORT_LIST = 4  # DuckDB makes a join of a longer IN, which would change the order of the rows
MOST_LISTS = 100  # each OR nests deeper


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
    text = f"{value:.18g}" if abs(_excess(value)) > 0.49 else exact_number(value)
    return text if "e" in text else f"{text}e0"


def threshold(value: float) -> str:
    """As short as it was typed, if that is exact. Read too high, it still parts the same cells."""
    text = exact_number(value)
    return text if len(text) < 16 and "e" not in text and _excess(value) > -0.49 else number(value)


def _excess(value: float) -> float:
    """Of the shortest decimal over the double, in last places. Near a half, SQLite may misread it."""
    return float((Decimal(repr(value)) - Decimal(value)) / Decimal(math.ulp(value)))


def as_typed(column: str, text: str) -> str:
    """`text` as the column's type writes it, which tells what that type is."""
    return f"CAST(COALESCE(NULLIF({column}, {column}), '{text}') AS TEXT)"


def is_text(column: str) -> str:
    """By its type's name. In SQLite each cell has its own type."""
    name = f"CAST({by_engine('TYPEOF(', 'PG_TYPEOF(')}{column}) AS TEXT)"
    return f"SUBSTR({name}, 1, 4) IN ('text', 'varc', 'char', 'enum')"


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


def tidied(column: str, inner_blanks: str = "' '") -> str:
    """As tidy does. The `inner_blanks` go even from behind a zero-width character."""
    text = f"CAST({column} AS TEXT)"
    # SQLite is slow to trim many characters. Its version is inside a comment, where no name is safe.
    is_ascii = f"{text} {by_engine(_IS_ASCII, 'IS NULL')}"
    stripped = f"TRIM(REPLACE(TRIM({text}, {BLANKS}), '\xa0', ' '), {inner_blanks} || '{ZERO_WIDTH}')"
    return f"CASE WHEN {is_ascii} THEN TRIM({text}) ELSE {stripped} END"


def before(text: str, ending: str) -> str:
    return f"SUBSTR({text}, 1, LENGTH({text}) - LENGTH({ending}))"


def shape(text: str) -> str:
    """With 0 for each digit."""
    return replaced(text, dict.fromkeys("123456789", "0"))


def is_one_of(subject: str, texts: Sequence[str]) -> str:
    """A search of one string, since DuckDB would make a join of each long IN. No text may hold a |."""
    if len(texts) <= SHORT_LIST:
        return among(subject, texts)
    return f"{by_engine('INSTR(', 'STRPOS(')}'|{'|'.join(texts)}|', '|' || {subject} || '|') > 0"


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
    tests = (f"IN ({listed(it)})" if it[1:] else f"= {listed(it)}" for it in lists)
    return " OR ".join(f"{subject} {test}" for test in tests)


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
