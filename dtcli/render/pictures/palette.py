"""The colours of pictures and plots."""

from functools import cache

from dtcli.data.table import Floats

# Okabe and Ito's, which stay distinct under each common kind of colour blindness
COLOURS = "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442"
NEUTRAL = "#444444"
SCALE = "#fde725", "#00306f"  # for a numeric class, from low to high: lightness alone tells them apart
RATES = "#fff8f0", "#fdd9b0", "#fba55f", "#d9601a", "#7f2a04"  # for the class of interest, from low to high
INK, FAINT_INK, LINE, PAPER = "#1c2128", "#4a525c", "#8a929c", "#ffffff"


def commonest(weights: Floats) -> list[int]:
    """The classes that get a colour of their own, in the schema's order."""
    return sorted((-weights).argsort(kind="stable")[: len(COLOURS)].tolist())


def class_colours(weights: Floats) -> list[str]:
    """By class. More colours could not be told apart, so the rarer classes share a neutral one."""
    own = dict(zip(commonest(weights), COLOURS, strict=False))
    return [own.get(label, NEUTRAL) for label in range(len(weights))]


def mixed(start: str, end: str, share: float) -> str:
    pairs = zip(bytes.fromhex(start[1:]), bytes.fromhex(end[1:]), strict=True)
    return "#" + bytes(round(low + (high - low) * share) for low, high in pairs).hex()


@cache
def tint(colour: str) -> str:
    """Pale enough to go behind text."""
    return mixed(PAPER, colour, 0.25)


@cache
def rate_colour(place: float) -> str:
    """From 0 to 1. One hue that only darkens, so it reads the same in grey and to the colour-blind."""
    step = min(int(place * (len(RATES) - 1)), len(RATES) - 2)
    return mixed(RATES[step], RATES[step + 1], place * (len(RATES) - 1) - step)


@cache
def ink_on(fill: str) -> str:
    """Black or white, whichever contrasts more by WCAG's measure. That is always over 4.5 to 1."""
    red, green, blue = (((it / 255 + 0.055) / 1.055) ** 2.4 for it in bytes.fromhex(fill[1:]))
    return "#000000" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179 else PAPER
