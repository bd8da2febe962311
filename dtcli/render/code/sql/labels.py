"""The stages by which SQL reads a label, as its position among the attribute's values."""

import unicodedata
from collections.abc import Iterator, Mapping
from functools import cache

from dtcli.data.schema import Attribute
from dtcli.io.values.spelling import guard_formula, narrow
from dtcli.render.code import reading
from dtcli.render.code.reading import MISSING, LabelSpellings
from dtcli.render.code.sql.text import (
    BLANKS,
    DIGITS,
    IS_SQLITE,
    as_typed,
    ascii_lower,
    case,
    is_text,
    is_writable,
    listed,
    quoted,
    refused,
    replaced,
    tidied,
)

_RESPELL = "spell it as training did, without odd blanks or full-width letters, or write ? for a new label"
_WEKA_ESCAPES = {r"\''": "''", r"\"": '"', r"\%": "%", r"\\": "\\"}


def label_stages(attribute: Attribute, column: str, x: str) -> list[str]:
    known, text = reading.labels(attribute), f"CAST({column} AS TEXT)"
    if attribute.ignore_case:  # LOWER is no casefold, and may know only ASCII
        spellings = {it: code for it, code in known.exact.items() if not it.isascii() and code != MISSING}
        lowered = {lower(it): code for it, code in spellings.items() for lower in (ascii_lower, str.lower)}
        known = known._replace(keys=lowered | known.keys)
    own_keys = {it for it, code in known.keys.items() if it.isascii() and known.exact.get(it) == code}
    lookups = [
        *_typed_lookups(attribute, known, column),
        *_lookups(text, {it: code for it, code in known.exact.items() if it != it.strip()}),
        *_lookups(tidied(column), {it: code for it, code in known.exact.items() if it not in own_keys}),
        *_lookups(x, known.keys),
        *_lookups(_numeral(x), known.numerals),
        *_loaded_lookups(attribute, known, column, x),
        _unfolded_lookup(attribute, known, column, x),
    ]
    return [
        tidied(column, BLANKS),
        *_key_stages(attribute, known, x),
        f"NULLIF(COALESCE({', '.join(lookups)}, NULL), {MISSING})",
    ]


def _numeral(x: str) -> str:
    """As numeral_key does."""
    whole = case({f"{x} LIKE '%,0' OR {x} LIKE '%,00'": f"RTRIM(RTRIM({x}, '0'), ',')"}, x)
    unpadded = f"COALESCE(NULLIF(LTRIM({whole}, '0'), ''), '0')"
    return case({f"{x} LIKE '0%' AND {x} NOT LIKE '%-%'": unpadded}, whole)


def _loaded_lookups(attribute: Attribute, known: LabelSpellings, column: str, x: str) -> Iterator[str]:
    """1.5 is the label 1.50 only if the engine made a number of it. As text, it is a new label."""
    typed = known.only_typed()
    if known.keys.keys() <= {"true", "false"}:  # SQLite keeps them as numbers
        typed |= {str(int(key == "true")): code for key, code in known.keys.items()}
    yield from (case({f"NOT {is_text(column)}": it}) for it in _lookups(x, typed))
    if moments := [it for it in typed if ":" in it]:  # SQLite keeps them as text, whoever wrote them so
        yield case({f"{IS_SQLITE} AND {x} IN ({listed(moments)})": refused(attribute, column, _RESPELL)})


def _unfolded_lookup(attribute: Attribute, known: LabelSpellings, column: str, x: str) -> str:
    """Stops at a cell that may be a label with quotes, blanks or letters which only predict can undo."""
    letters = {*"".join(known.keys), *" .,0'\\"}
    parts = set(unicodedata.normalize("NFD", "".join(letters)))
    others = {it for it, folded in _foldings(attribute.ignore_case).items() if letters.issuperset(folded)}
    own = quoted("".join(sorted(filter(is_writable, letters | set(filter(str.isascii, parts))))))
    any_form = quoted("".join(sorted(filter(is_writable, letters | parts | others))))
    if attribute.ignore_case:
        any_form += f" || {BLANKS}"
    has_formula = any(guard_formula(key) != key for key in known.keys)
    in_quotes = quoted("'%" if has_formula else "'%'")
    doubt = f"(TRIM({x}, {own}) <> '' OR {x} LIKE {in_quotes}) AND TRIM({x}, {any_form}) = ''"
    return case({doubt: refused(attribute, column, _RESPELL)})


@cache
def _foldings(ignore_case: bool) -> dict[str, str]:
    """The characters that stand for others in a label, as Ａ does for a."""
    foldings = {}
    for it in map(chr, [*range(0x80, 0x3100), *range(0xF900, 0xFF5F)]):
        composed = unicodedata.normalize("NFC", it)
        foldings[it] = narrow(composed).casefold() if ignore_case else composed
    return {it: folded for it, folded in foldings.items() if folded != it}


def _key_stages(attribute: Attribute, known: LabelSpellings, x: str) -> Iterator[str]:
    """As label_key does."""
    whole = f"TRIM(LTRIM({x}, '-'), {DIGITS}) = '.' AND {x} LIKE '%0' AND RTRIM({x}, '0') LIKE '%_.'"
    inside = f"SUBSTR({x}, 2, LENGTH({x}) - 2)"
    unescaped = replaced(inside, dict.fromkeys(reversed(_WEKA_ESCAPES), ""))
    is_guarded = f"SUBSTR(LTRIM({inside}), 1, 1) IN ('=', '@', '+', '-')"  # a formula, behind an apostrophe
    is_quoted = f"{x} LIKE '''_%''' AND {unescaped} NOT LIKE '%''%' AND NOT {is_guarded}"
    bare = {
        whole: f"RTRIM(RTRIM({x}, '0'), '.')",
        is_quoted: replaced(inside, _WEKA_ESCAPES),
    }
    yield case(bare, x)
    if not attribute.ignore_case:
        yield case({f"LOWER({x}) IN ('true', 'false')": f"LOWER({x})"}, x)
        return
    spaces = replaced(f"LOWER({x})", dict.fromkeys("\t\n\u3000", " "))
    for run in 16, 4, 3, 2, 2:
        spaces = f"REPLACE({spaces}, '{' ' * run}', ' ')"
    yield f"TRIM({spaces})"
    stopped = [key + "." for key in known.keys if key[-1:].isalpha() and is_writable(key)]
    yield case({f"{x} IN ({listed(stopped)})": f"RTRIM({x}, '.')"}, x) if stopped else x


def _typed_lookups(attribute: Attribute, known: LabelSpellings, column: str) -> Iterator[str]:
    """For a column that the engine made booleans or numbers."""
    text, refusal = f"CAST({column} AS TEXT)", refused(attribute, column, "load the column as text")
    if known.truths and not known.truths.keys() <= known.keys.keys():
        truths = {
            f"{text} = '{truth}'": refusal if code == MISSING else str(code)
            for truth, code in known.truths.items()
        }
        yield case({f"{as_typed(column, '1')} = 'true'": case(truths)})
    if alike := [number for number, code in known.typed.items() if code == MISSING]:
        forms = listed(form for number in alike for form in (number, f"{number}.0"))
        yield case({f"{text} IN ({forms}) AND NOT {is_text(column)}": refusal})
    if lost := reading.lost_by_pandas(attribute):
        kept = f"SELECT 1 FROM source WHERE {text} IN ({listed([*lost, ''])})"
        remedy = f"pandas drops {lost[0]}, so load with keep_default_na=False, or write ? for missing"
        doubt = f"{IS_SQLITE} AND {column} IS NULL AND NOT EXISTS ({kept})"
        yield case({doubt: refused(attribute, column, remedy)})


def _lookups(subject: str, codes: Mapping[str, int]) -> Iterator[str]:
    plain = {quoted(label): code for label, code in codes.items() if is_writable(label)}
    hexes = {f"'{label.encode().hex().upper()}'": n for label, n in codes.items() if not is_writable(label)}
    for tested, whens in (subject, plain), (f"HEX({subject})", hexes):
        if whens:
            yield f"\n      CASE {tested} {' '.join(f'WHEN {a} THEN {b}' for a, b in whens.items())} END"
