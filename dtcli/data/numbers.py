"""Numbers as people write them. kernels/values.py reads the plain ones; all others come here."""

import math
import re
import unicodedata
from collections.abc import Iterable

CURRENCIES = "$€£¥₹"
INFINITY = re.compile(r"[-+]?(inf|infinity|∞)", re.IGNORECASE)
PLAIN = re.compile(r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?", re.ASCII)
DRESSED = re.compile(rf"([-+]?)[{CURRENCIES}]? ?([-+]?[\d.,][\d.,' ]*+(?:[eE][-+]?\d+)?) ?([%{CURRENCIES}]?)")
ACCOUNTANTS_ZERO = re.compile(rf"[{CURRENCIES}] *-|- +[{CURRENCIES}]")
GROUPED = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(?:([{other}' ])(?:\d\d\1)*\d{{3}})(?:\1\d{{3}})*(?:[{mark}]\d*)?")
    for mark, other in (".,", ",.")
}


def parse_number(text: str, mark: str) -> float | None:
    """The value of the text if `mark` is the decimal mark, or None. It may be infinite."""
    if mark == "." and PLAIN.fullmatch(text):
        return float(text)
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("’", "'")
    if ACCOUNTANTS_ZERO.fullmatch(text):
        return 0.0
    if text.startswith("(") and text.endswith(")") and re.search(rf"[.{CURRENCIES}]", text):
        text = "-" + text[1:-1]  # an accountant's negative
    elif text.endswith("-") and "." in text:
        text = "-" + text[:-1]
    if not (parts := DRESSED.fullmatch(text)):
        return math.inf if INFINITY.fullmatch(text) else None
    digits = parts[1] + parts[2].rstrip()
    if grouped := GROUPED[mark].fullmatch(digits):
        digits = digits.replace(grouped[1], "")
    if mark == ",":
        digits = digits.replace(".", "!").replace(",", ".")
    if not PLAIN.fullmatch(digits):
        return None
    return float(digits + "e-2" if parts[3] == "%" and "e" not in digits.lower() else digits)


def is_number(text: str) -> bool:
    return parse_number(text, ".") is not None or parse_number(text, ",") is not None


def evident_mark(texts: Iterable[str | None]) -> str | None:
    """The decimal mark that most of the telling texts need: 1,5 tells, but 15 and 1,500 don't."""
    lead = 0
    for text in texts:
        if text and ("." in text or "," in text):
            lead += (parse_number(text, ".") is not None) - (parse_number(text, ",") is not None)
            if abs(lead) > 20:
                break
    return "." if lead > 0 else "," if lead < 0 else None


def is_ambiguous(text: str) -> bool:
    """Whether the text is one number with a decimal point and another with a decimal comma."""
    readings = {parse_number(text, mark) for mark in ".,"} if "." in text or "," in text else set()
    return len(readings - {None}) == 2


def spell_number(value: float) -> str:
    """The shortest text that reads back as the value."""
    return repr(value).removesuffix(".0")
