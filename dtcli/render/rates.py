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


def rate_phrases(rates: NodeRates, node: int, name: str) -> list[str]:
    """["44.2% bad", "lift 1.47"] or ["44.2% bad predicted", "46.0% observed", "lift 1.53"]"""
    predicted = f"{rate(rates.predicted[node])} {name}"
    if not rates.shares[node] > 0:
        return [f"{predicted} predicted"]
    lifted = f"lift {lift(rates.lifts[node])}"
    if rates.adjusted:
        return [f"{predicted} predicted", f"{rate(rates.observed[node])} observed", lifted]
    return [predicted, lifted]
