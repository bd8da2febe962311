"""The textbook's formulas, with the numbers filled in."""

from collections.abc import Callable, Sequence

from dtcli.data.table import Floats
from dtcli.render.text import decimal, trimmed
from dtcli.teach.counting import MEASURES, CountTable, RowCounter, gain_key

MOST_TERMS = 8
TITLES = {name: criterion.label for name, criterion in MEASURES.items()} | {"variance": "variance"}
Equation = list[str]


def figure(value: float) -> str:
    """Four places, as textbooks print them; but what isn't 0 never reads as 0."""
    return f"{value:.1e}" if 1e-12 < abs(value) < 5e-5 else decimal(value, 4)


def number_format(counter: RowCounter) -> Callable[[float], str]:
    """A numeric class comes in any unit, so its figures go by digits."""
    return _digits if counter.regression else figure


def _digits(value: float) -> str:
    if 1e6 <= abs(value) < 1e15:  # whole, where seven digits would need an exponent
        return f"{value:.0f}"
    return f"{value:z.7g}" if value == value else "-"


def weight(value: float) -> str:
    """Shared rows make fractions."""
    return f"{value:.1g}" if 0 < value < 5e-5 else trimmed(f"{value:z.4f}")


def _sum(terms: Sequence[str], sign: str = "+") -> str:
    shown = terms if len(terms) <= MOST_TERMS else [*terms[: MOST_TERMS - 2], "...", terms[-1]]
    return f" {sign} ".join(shown) or "0"


def _shares(counts: Floats) -> list[str]:
    total = weight(counts.sum())
    return [f"{weight(count)}/{total}" for count in counts[counts > 0].tolist()]


def _bits(counts: Floats) -> str:
    return "-" + _sum([f"{share} log2({share})" for share in _shares(counts)], "-")


def impurity_formulas(counter: RowCounter, vector: Floats) -> dict[str, list[str]]:
    """By measure: the expression, if one is written here, and its value."""
    number = number_format(counter)
    size = weight(float(counter.sizes(vector)))
    values = {name: float(value) for name, value in counter.impurities(vector).items()}
    if counter.regression:
        written = {"variance": [f"{number(values['variance'] * vector[0])} / {size}"]}
    else:
        written = {
            "entropy": [_bits(vector)],
            "gini": ["1 - " + _sum([f"({share})²" for share in _shares(vector)], "-")],
            "error": [f"1 - {weight(vector.max())}/{size}"],
        }
    return {name: [*written.get(name, []), number(value)] for name, value in values.items()}


def split_equations(counter: RowCounter, split: CountTable, criterion: str) -> list[Equation]:
    """Missing values count only if they have a branch."""
    branches = split.with_missing if counter.own_branch else split.branches
    number = number_format(counter)
    figures, sizes = split.figures, counter.sizes(branches)
    known, missing = branches.sum(axis=0), float(counter.sizes(split.missing))
    partial = missing > 0 and not counter.own_branch
    equations = []
    for name, impurities in counter.impurities(branches).items():
        title, decisive = TITLES[name], name in ("entropy", "variance", criterion)
        before = impurity_formulas(counter, known)[name]
        if partial and decisive:
            equations.append([f"{title} known", *before])
        parts = zip(_shares(sizes), impurities[sizes > 0].tolist(), strict=True)
        terms = [f"{share} × {number(impurity)}" for share, impurity in parts]
        equations.append([f"{title} after", _sum(terms), number(figures[name])])
        if decisive:
            fall = f"{before[-1]} - {number(figures[name])}"
            fall = f"{weight(sizes.sum())}/{weight(counter.size)} × ({fall})" if partial else fall
            key = gain_key(name)
            equations.append([key.replace(f"{name}_", f"{title} "), fall, number(figures[key])])
        if name == "entropy" and (criterion == "ratio" or not counter.only):
            spread = number(figures["split_info"])
            equations.append(["split info", _bits(counter.sizes(split.with_missing)), spread])
            equations.append(["ratio", f"{number(figures['gain'])} / {spread}", number(figures["ratio"])])
    return equations
