"""The options that name the class of interest, and say when to answer it. Loads no numpy."""

from typing import Any
from unicodedata import normalize

from dtcli.options.table import Option
from dtcli.options.values import Number, Text, Unfit, ValueType

SECTION = "The class of interest"


class Share(ValueType):
    """10% or 0.1. A bare 10 might mean ten rows."""

    metavar = "N%"

    def parse(self, text: str) -> float:
        return self.checked(text)

    def checked(self, value: Any) -> float:
        text = normalize("NFKC", str(value)).strip()
        try:
            share = float(text[:-1].strip() + "e-2" if text.endswith("%") else text)
        except ValueError:
            share = 0
        if not 0 < share < 1:
            raise Unfit("a share of the rows, above 0% and below 100%, such as 10% or 0.1", value)
        return share

    def texts(self, value: Any) -> list[str]:
        return [f"{100 * value:.12g}%"]


# fmt: off
POSITIVE = Option("positive", SECTION, Text(),
                  "The class to look for, such as bad. A saved model remembers it.", metavar="CLASS")
THRESHOLD = Option("threshold", SECTION, Number(0, 1),
                   "Answer that class where its probability is at least P.", metavar="P")
TOP = Option("top", SECTION, Share(), "Answer that class for this share of the rows, the likeliest: 10%.")
# fmt: on
DECIDING = [POSITIVE, THRESHOLD, TOP]
