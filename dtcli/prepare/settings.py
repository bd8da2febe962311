"""The options of `split` and `convert`. Loads no numpy."""

import math
import re
from typing import Any
from unicodedata import normalize

from dtcli.learn.shared import SEED
from dtcli.options.lists import SEPARATOR
from dtcli.options.table import Need, Options, option
from dtcli.options.values import Choice, Number, Pairs, Texts, Unfit, ValueType, Whole

DIVIDING, PREPARING = "Options", "Preparing, in this order"
USUAL_BINS, MOST_BINS = 10, 1000


class Percent(Number):
    """Typed with or without its sign."""

    metavar = "PERCENT"

    def parse(self, text: str) -> float:
        return super().parse(text.rstrip("%％"))


class Amount(ValueType):
    """A number of rows, or a text such as 10%."""

    def checked(self, value: Any) -> int | str:
        text = normalize("NFKC", str(value)).strip()
        if re.fullmatch(r"\d{1,15}", text) and int(text):
            return int(text)
        if re.fullmatch(r"\d*\.?\d+ ?%", text) and 0 < float(text[:-1]) <= 100:
            return text
        raise Unfit("a number of rows, such as 200, or a percentage up to 100, such as 10%", value)


class Rising(ValueType):
    """Numbers, kept in rising order."""

    def checked(self, value: Any) -> tuple[float, ...]:
        try:
            numbers = {float(text) + 0.0 for text in Texts().checked(value)}
        except ValueError:
            raise Unfit("numbers", value) from None
        if not all(map(math.isfinite, numbers)):
            raise Unfit("finite numbers", value)
        return tuple(sorted(numbers))

    def texts(self, value: Any) -> list[str]:
        return [repr(number).removesuffix(".0") for number in value]


class Cuts(Pairs):
    """NAME=1,2,3, with semicolons between several. NAME= has no cuts."""

    def __init__(self) -> None:
        super().__init__(Rising())

    def parse(self, text: str) -> tuple[Any, ...]:
        number = r"[-+]?[\d.]+(?:[eE][-+]?\d+)?"
        pattern = rf"\s*(.+?)\s*[=＝]\s*((?:{number}(?:[\s,，、]+{number})*)?)\s*(?:{SEPARATOR}|$)"
        if re.sub(pattern, "", text).strip() or not text:
            raise Unfit('names and numbers, as in "age=25,40;income=1000"', text)
        pairs = re.findall(pattern, text)
        return tuple((name, re.sub(SEPARATOR, " ", numbers).split()) for name, numbers in pairs)

    def texts(self, value: Any) -> list[str]:
        return [";".join(super().texts(value))]


class Division(Options):
    # fmt: off
    percent: float = option(
        66, Percent(1, 100), DIVIDING,
        "The share of the rows that goes to FIRST.")
    way: str = option(
        "stratified", Choice("stratified", "eval", "order"), DIVIDING,
        "stratified (that share of each class), eval (the rows that eval --split takes) or order (the top of "
        "the file).", metavar="WAY")
    seed: int = option(
        1, SEED, DIVIDING,
        "Fix the random choice.", weka="-s", needs=Need("a random split", lambda it: it.way != "order"))
    # fmt: on


_BINNED = Need("--discretise width or frequency", lambda it: it.discretise != "mdl")
_BY_COLUMN = Need(
    "--discretise and --attribute-noise", lambda it: it.binning or it.attribute_noise is not None
)
_RANDOM = Need("a sample, balancing and noise", lambda it: it.is_random)


class Preparation(Options):
    # fmt: off
    rows: tuple[str, ...] = option(
        (), Texts(), PREPARING,
        "Take these rows, counted from 1: 1-100 or 901-last.", metavar="RANGES")
    sample: int | str | None = option(
        None, Amount(), PREPARING,
        "Draw N rows, or a share such as 10%, keeping each class's share.", metavar="N")
    cuts: tuple[tuple[str, tuple[float, ...]], ...] = option(
        (), Cuts(), PREPARING,
        'Turn numbers into intervals at these cuts: "age=25,40;income=1000".', metavar="NAME=CUTS")
    discretise: str | None = option(
        None, Choice("width", "frequency", "mdl"), PREPARING,
        "Find the cuts: by equal width, by equal frequency, or by mdl.", weka="--discretize", metavar="WAY")
    bins: int | None = option(
        None, Whole(2, MOST_BINS), PREPARING,
        f"How many intervals of equal width or frequency.  [default: {USUAL_BINS}]", needs=_BINNED)
    balance: str | None = option(
        None, Choice("under", "over"), PREPARING,
        "Give the classes equally many rows: under (drop some) or over (repeat some).", metavar="WAY")
    class_noise: float | None = option(
        None, Percent(0, 100), PREPARING,
        "Change the class of this share of the rows.")
    attribute_noise: float | None = option(
        None, Percent(0, 100), PREPARING,
        "Change this share of each attribute's values.")
    columns: tuple[str, ...] = option(
        (), Texts(), PREPARING,
        "Those to discretise, or to add attribute noise to.  [default: all but the class]", needs=_BY_COLUMN)
    seed: int = option(
        1, SEED, PREPARING,
        "Fix the sample, the balancing and the noise.", weka="-s", needs=_RANDOM)
    # fmt: on

    @property
    def binning(self) -> str | None:
        """`bins` alone asks for equal widths."""
        return self.discretise or ("width" if self.bins else None)

    @property
    def is_random(self) -> bool:
        return any(
            it is not None for it in (self.sample, self.balance, self.class_noise, self.attribute_noise)
        )
