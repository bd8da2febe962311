"""The figures for the class of interest, in words that the terminal and the pictures share."""

from dtcli.evaluate.rates import NodeRates
from dtcli.render.text import decimal


def rate(share: float) -> str:
    """To a tenth of a percent, with more places rather than round to 0% or 100%."""
    if share != share:
        return "-"
    nearest = min(share, 1 - share)
    places = next((it for it in (1, 2, 3, 4) if nearest < 1e-12 or nearest >= 10 ** -(it + 2)), 5)
    return f"{share:z.{places}%}"


def lift(ratio: float) -> str:
    return decimal(ratio, 2)


def observed_phrases(rates: NodeRates, node: int) -> list[str]:
    """What follows a predicted rate: ["46.0% observed", "lift 1.53"], or just the lift if the rates agree."""
    if not rates.shares[node] > 0:
        return []
    observed = [f"{rate(rates.observed[node])} observed"] if rates.adjusted else []
    return [*observed, f"lift {lift(rates.lifts[node])}"]
