"""Numbers as people write them. kernels/numbers.py reads the plain ones; all others come here."""

import re
import unicodedata
from collections.abc import Iterable

CURRENCIES = "$€£¥₹"
POWERS = {"k": "e3", "K": "e3", "M": "e6"}
# Most patterns stay text until they are first used, since compiling them would slow every start.
INFINITY = r"(?i)[-+]?(inf|infinity|∞)"
PLAIN = re.compile(r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?", re.ASCII)
DECORATED = rf"([-+]?)[{CURRENCIES}]? ?([-+]?[\d.,][\d.,' ]*+(?:[eE][-+]?\d+)?) ?([%{CURRENCIES}]?)"
ACCOUNTANTS_ZERO = rf"[{CURRENCIES}] *-|- +[{CURRENCIES}]"
GROUPED = {
    mark: (rf"[-+]?[1-9]\d{{0,2}}(?:([{other}' ])(?:\d\d\1)*\d{{3}})(?:\1\d{{3}})*(?:[{mark}]\d*)?")
    for mark, other in (".,", ",.")
}


class StoredNumber(str):
    """The text of a number that its source holds as a number, so that no decimal mark applies."""


def parse_number(text: str, mark: str) -> float | None:
    """The value of the text if `mark` is the decimal mark, or None. It may be infinite."""
    digits = plain_digits(text, mark)
    return None if digits is None else float(digits)


def parse_amount(text: str, mark: str) -> float | None:
    """As `parse_number`, but also 125K and 1.2M."""
    if text[-1:] not in POWERS:
        return parse_number(text, mark)
    digits = plain_digits(text[:-1].rstrip(), mark)
    return float(digits + POWERS[text[-1]]) if digits and not digits.strip("+-.0123456789") else None


def plain_digits(text: str, mark: str) -> str | None:
    """The number as Python writes one, or None."""
    is_plain = PLAIN.fullmatch(text)
    if (is_plain and (mark == "." or "." not in text)) or isinstance(text, StoredNumber):
        return text
    if is_plain and len(text.partition(".")[2]) != 3:  # so its point can't mark thousands
        return None
    if text.isalpha() or (text.isascii() and text.isidentifier()):  # the usual label needs no pattern
        return "inf" if text.lower() in ("inf", "infinity") else None
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("’", "'")
    if re.fullmatch(ACCOUNTANTS_ZERO, text):
        return "0"
    if text.startswith("(") and text.endswith(")") and re.search(rf"[.{CURRENCIES}]", text):
        text = "-" + text[1:-1]  # an accountant's negative
    elif text.endswith("-") and "." in text:
        text = "-" + text[:-1]
    if not (parts := re.fullmatch(DECORATED, text)):
        return "inf" if re.fullmatch(INFINITY, text) else None
    digits = parts[1] + parts[2].rstrip()
    if grouped := re.fullmatch(GROUPED[mark], digits):
        digits = digits.replace(grouped[1], "")
    if mark == ",":
        digits = digits.replace(".", "!").replace(",", ".")
    if not PLAIN.fullmatch(digits):
        return None
    return digits + "e-2" if parts[3] == "%" and "e" not in digits.lower() else digits


def is_number(text: str) -> bool:
    return parse_number(text, ".") is not None or parse_number(text, ",") is not None


def evident_mark(texts: Iterable[str | None]) -> str | None:
    """The decimal mark that most of the telling texts need: 1,5 tells, but 15 and 1,500 don't."""
    lead = 0
    for text in texts:
        if text and _may_have_mark(text):
            lead += (parse_amount(text, ".") is not None) - (parse_amount(text, ",") is not None)
            if abs(lead) > 20:
                break
    return "." if lead > 0 else "," if lead < 0 else None


def is_ambiguous(text: str) -> bool:
    """Whether the text is one number with a decimal point and another with a decimal comma."""
    readings = {parse_amount(text, mark) for mark in ".,"} if _may_have_mark(text) else set()
    return len(readings - {None}) == 2


def _may_have_mark(text: str) -> bool:
    return "." in text or "," in text or not text.isascii()


def format_number(value: float) -> str:
    """The shortest text that reads back as the value."""
    return repr(value).removesuffix(".0")
