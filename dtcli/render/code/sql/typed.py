"""SQL that a reviewer can read, for columns as a database usually holds them.

Each column is one CASE. A cell that `predict` might read in another way stops the query.
"""

import re
import string
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from dtcli.data.schema import Attribute
from dtcli.io.values.spelling import FULL_WIDTH
from dtcli.render.code import reading
from dtcli.render.code.program import Program
from dtcli.render.code.reading import MISSING, LabelSpellings
from dtcli.render.code.sql.layout import stage
from dtcli.render.code.sql.text import (
    IS_SQLITE,
    among,
    ascii_lower,
    double,
    identifier,
    is_writable,
    not_among,
    number,
    quoted,
)

REMARK = """\
-- A cell that can't be read for certain, such as $1,200 or a label in odd characters, stops it with an error
-- of type or conversion, or at JSON('Bad: ...'), which always fails. Then export again with --parse-text."""
CELLS_REMARK = "A cell is read, or stops the query if in doubt, or else is NULL: missing or unseen."
USUAL_MISSING = "", "?", "NA"
HALF_DAY = 43_200_000  # in milliseconds
ORDINARY = f" {string.punctuation}{string.digits}{string.ascii_lowercase}áäçéèíñóöøúü".replace("'", "")
STRAY = "'．，０\t\xa0\u3000\u200b\ufeff"  # what a label in full-width letters may hold besides
_WIDE = {narrow: wide for wide, narrow in FULL_WIDTH.items()}


def can_read(tested: Mapping[int, Attribute], program: Program) -> bool:
    """False if training met spellings that only parsing can read, or times of day, which may have zones."""
    for at, it in tested.items():
        if it.kind == "time" or it.decimal_comma or it.percent or it.date_order:
            return False
        if it.kind == "date" and any(cut % HALF_DAY for cut in program.cuts(at)):
            return False
        if it.kind == "nominal":
            known = reading.labels(it)
            codes = [*known.keys.values(), *known.typed.values(), *known.truths.values()]
            if MISSING in codes or known.only_typed() or not all(map(is_writable, known.exact)):
                return False
    return True


def named_cells(
    program: Program,
    tested: Mapping[int, Attribute],
    names: Mapping[int, str],
    table: str,
    kept: Mapping[str, str],
) -> Iterator[str]:
    """Defines `cells`: the `kept` columns, and the tested ones by their `names`."""
    # With every column, no index can stand in for the table and change the order of the rows.
    yield f"source AS MATERIALIZED (SELECT * FROM {table})"
    texts = [f"source.{name} AS {alias}" for alias, name in kept.items()]
    cells = [*kept]
    for at, attribute in tested.items():
        column, name = "source." + identifier(attribute.name), names[at]
        if attribute.kind == "numeric":
            clauses = _number(attribute, name, program.cuts(at))
        else:
            column = _text(attribute, column)
            clauses = (_label if attribute.kind == "nominal" else _date)(attribute, name)
        texts.append(column if column == f"source.{name}" else f"{column} AS {name}")
        cells.append("CASE " + "\n  ".join(clauses) + f" END AS {name}")
    if any("ordinary)" in cell for cell in cells):
        texts.append(f"{quoted(ORDINARY)} AS ordinary")
    yield stage("texts", "The columns, with labels and dates as text.", texts or ["1"], "source")
    yield stage("cells", CELLS_REMARK, cells or ["1"], "texts")


def _stop(x: str) -> str:
    """Text that isn't JSON is the one error that all three databases raise alike."""
    return f"'' || JSON('Bad: ' || {x})"


def _missing_words(attribute: Attribute) -> list[str]:
    return [*dict.fromkeys([*USUAL_MISSING, *filter(is_writable, attribute.missing_words)])]


def _text(attribute: Attribute, column: str) -> str:
    text, values = f"CAST({column} AS TEXT)", attribute.values
    truths = reading.labels(attribute).truths
    if truths.keys() <= set(values):
        return text
    is_boolean = f"CAST(CASE WHEN FALSE THEN {column} ELSE '1' END AS TEXT) = 'true'"
    whens = " ".join(f"WHEN '{truth}' THEN {quoted(values[at])}" for truth, at in truths.items())
    return f"CASE WHEN {is_boolean} /* booleans */ THEN CASE {text} {whens} END ELSE {text} END"


def _number(attribute: Attribute, x: str, cuts: Sequence[float]) -> Iterator[str]:
    """SQLite casts any text to a number, but finds the two equal only if all of the text was one."""
    text, value = f"CAST({x} AS TEXT)", double(x)
    word, missing_words = f"TRIM({text})", _missing_words(attribute)
    if attribute.missing_words:
        yield f"WHEN {among(word, missing_words)} THEN NULL"
    if singles := _misplaced_singles(cuts):
        tests = " OR ".join(f"{value} = {number(it)}" for it in singles)
        yield f"WHEN {tests} /* a four-byte float */ THEN {double(text)}"
    known = f"NULLIF({value}, 'NaN')"
    for mark in reading.missing_numbers(attribute):
        known = f"NULLIF({known}, {number(mark)})"
    yield f"WHEN {x} = {value} THEN {known}"
    yield f"WHEN {not_among(word, missing_words)} THEN {double(_stop(x))}"


def _misplaced_singles(cuts: Sequence[float]) -> list[float]:
    """The four-byte floats that lie across a threshold from their digits, as such a 0.1 exceeds 0.1."""
    nearest = {cut: np.float32(cut) for cut in cuts if abs(cut) < 1e38}
    return [
        float(it)
        for cut, it in nearest.items()
        if float(it) != cut and (float(it) > cut) != (float(str(it)) > cut)
    ]


def _date(attribute: Attribute, x: str) -> Iterator[str]:
    """ISO text sorts in order. A time loses its last zeros, or 12:00:00.0 would exceed 12:00:00."""
    day, time = f"SUBSTR({x}, 1, 10)", f"RTRIM(SUBSTR({x}, 12), '0:.+Z')"
    # Without a zone to allow for, older SQLite would give 30 February back as it is.
    is_day = f"{day} = '' || DATE({day} || ' 12:00:00+01:00')"
    is_time = f"{x} LIKE '%-_____:__%' AND SUBSTR({x}, 12, 2) < '24' AND DATE({x}) IS NOT NULL"
    yield f"WHEN {among(x, _missing_words(attribute))} THEN NULL"
    # Every month has 28 days, so most cells are spared the slower test.
    is_early = f"{x} LIKE '____-__-__' AND SUBSTR({x}, 9) < '29' AND {x} NOT LIKE '% '"
    yield f"WHEN {is_early} AND DATE({x}) IS NOT NULL THEN {x}"
    yield (
        f"WHEN {is_day} AND ({x} = {day} OR {is_time} AND TRIM({time}, '0123456789:.') = '' /* in UTC */) "
        f"THEN RTRIM({day} || ' ' || {time}) ELSE {_stop(x)}"
    )


def _label(attribute: Attribute, x: str) -> Iterator[str]:
    """The label as training spelled it. Most cells end at the first clause, which costs little."""
    known, values = reading.labels(attribute), attribute.values
    yield f"WHEN {among(x, values)} THEN {x}"
    if lost := reading.lost_by_pandas(attribute):
        remedy = quoted(f"NULL, which pandas makes of {lost[0]} without keep_default_na=False")
        yield f"WHEN {x} IS NULL AND {IS_SQLITE} /* in SQLite */ THEN {_stop(f'COALESCE({x}, {remedy})')}"
    folds = attribute.ignore_case or known.keys.keys() <= {"true", "false"}
    keys = _keys(known)
    others = {
        it: known.exact[it] for it in (*attribute.spellings, *attribute.missing_words) if it in known.exact
    }
    if folds:  # LOWER may leave other letters as they are
        others |= {it: known.exact[it] for it in values if not it.isascii()}
    others = {it: at for it, at in others.items() if keys.get(ascii_lower(it) if folds else it) != at}
    if clauses := [*_lookups(f"TRIM({x})", others, values)]:
        yield " ".join(clauses)
    key = f"LOWER(TRIM({x}))" if folds else f"TRIM({x})"
    doubt = f"WHEN {' OR '.join(_doubts(attribute, known, x)) or 'TRUE'} THEN {_stop(x)}"
    if not keys or keys == {it: at for at, it in enumerate(values)}:
        yield f"WHEN {among(key, values)} THEN {key}"
        yield doubt
    else:
        whens = " ".join(f"WHEN {quoted(it)} THEN {quoted(values[at])}" for it, at in keys.items())
        yield f"ELSE CASE {key} {whens}"
        yield f"ELSE CASE {doubt} END END"


def _lookups(subject: str, codes: Mapping[str, int], values: Sequence[str]) -> Iterator[str]:
    for at in dict.fromkeys(codes.values()):
        texts = [text for text, code in codes.items() if code == at]
        yield f"WHEN {among(subject, texts)} THEN {'NULL' if at == MISSING else quoted(values[at])}"


def _keys(known: LabelSpellings) -> dict[str, int]:
    """With what a typed column makes of a label: 7 or 7.0 for 007, and in SQLite 1 for true."""
    keys = known.typed | known.keys
    if known.keys.keys() <= {"true", "false"}:
        keys |= {str(int(key == "true")): at for key, at in known.keys.items()}
    keys |= {f"{key}.0": at for key, at in keys.items() if key.lstrip("-").isdecimal()}
    return {key: at for key, at in keys.items() if is_writable(key)}


def _doubts(attribute: Attribute, known: LabelSpellings, x: str) -> Iterator[str]:
    """Signs that a cell is a label in another spelling, rather than one that training never saw."""
    patterns = ["%.", "%  %"] if attribute.ignore_case else []
    patterns += ["0_%", "%.%0", "%,0%"] if known.typed else []
    yield from (f"TRIM({x}) LIKE {quoted(it)}" for it in patterns)
    if known.truths and not known.typed:  # as another loader, or another writer, has them
        words = ["0", "1", *(it for it in known.truths if it in known.keys)]
        yield among(f"LOWER(TRIM({x}))", words)
    if all(value.isascii() for value in attribute.values):
        yield f"TRIM(LOWER({x}), ordinary) <> ''"  # it may be a space, a quote or a full-width letter
        return
    text = "".join([*known.keys, *attribute.values])
    letters = "".join(sorted(set(text + text.upper()) - {" "}))
    if attribute.ignore_case and (
        wide := "".join(it for it in letters.translate(_WIDE) if it not in letters)
    ):
        own, any_width = quoted(f" {letters}"), quoted(f" {letters}{wide}{STRAY}")
        yield f"TRIM({x}, {any_width}) = '' AND TRIM({x}, {own}) <> ''"
    # Unseen labels in other scripts are to be expected here, so a cell must also hold a label's words.
    spellings = [form for it in known.exact for form in (it, it.translate(_WIDE))]
    parts = dict.fromkeys(re.sub(r"[\W_]+", "%", f" {it} ") for it in spellings)
    yield from (f"LOWER({x}) LIKE LOWER({quoted(it)})" for it in parts if it != "%")
