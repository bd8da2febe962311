"""Names and numbers as people read them. Imports nothing heavy."""

import math
import re

from dtcli.messages import amount as amount
from dtcli.messages import counted as counted

# Control characters, line separators, and the marks that reorder the text around them.
_UNSAFE = "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]"
_NOT_IN_XML = "[\ud800-\udfff\ufffe\uffff]"


def printable(text: str) -> str:
    """`text` on one line, with whatever a terminal would obey written as an escape."""
    return text if text.isprintable() else re.sub(_UNSAFE, _escape, text)


def legible(text: str) -> str:
    """As `printable`, and with an escape for each character that a picture can't hold."""
    return text if text.isprintable() else re.sub(_NOT_IN_XML, _escape, printable(text))


def _escape(match: re.Match[str]) -> str:
    # JSON leaves the codes above the space unescaped, so those get an escape that it can read back.
    return repr(match[0])[1:-1] if match[0] < " " else f"\\u{ord(match[0]):04x}"


def natural_order(text: str) -> tuple[list[str | float], str]:
    """A key that ignores case, and puts -1 before 2 and 2 before 10, also among letters."""
    pieces = re.split(r"((?:^-)?[0-9]+(?:\.[0-9]+)?)", text.casefold())
    return [float(piece) if at % 2 else piece for at, piece in enumerate(pieces)], text


def exact_number(number: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(number)).removesuffix(".0")


def trimmed(digits: str) -> str:
    """Without the zeros that end its fraction."""
    return digits.rstrip("0").rstrip(".") if "." in digits else digits


def round_step(least: float) -> float:
    """For the ticks of a scale: 1, 2 or 5 times a power of ten, and no less than `least`."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least * (1 - 1e-12))


def multiples(step: float, low: float, high: float) -> list[float]:
    return [at * step for at in range(math.ceil(low / step), math.floor(high / step) + 1)]


def capitalised(text: str) -> str:
    """Unlike str.capitalize, it leaves the ROC in "ROC area"."""
    return text[:1].upper() + text[1:]


def percent(share: float) -> str:
    return f"{share:.2%}" if share == share else "-"


def decimal(figure: float, places: int = 3) -> str:
    """An undefined figure is NaN, and prints as a dash."""
    return f"{figure:z.{places}f}" if figure == figure else "-"
