"""What the search for an optimal tree showed, in words."""

from dtcli.learn.optimal.proof import Proof
from dtcli.model.base import Model
from dtcli.render.text import amount, counted


def proof_text(model: Model) -> str:
    """Empty for any other model."""
    if not (proof := Proof.of(model.settings)):
        return ""
    trees = f"no tree within depth {proof.depth} and {counted(proof.leaves, 'leaf', 'leaves')}"
    loss = amount(proof.loss)
    errors = "training error" if loss == "1" else "training errors"
    loss = f"{loss} {errors}" if model.costs is None else f"a training cost of {loss}"
    settings = model.settings
    had_choice = settings.get("max_leaves") != 1 and settings.get("max_depth") != 0
    if not proof.proved:
        text = f"Not proved best: it has {loss}, and the lower bound is {amount(proof.lower_bound)}."
    elif proof.leaves > 1:
        text = f"Proved best: it has {loss}, and {trees} does better."
    else:
        text = f"One leaf has {loss}."
    if had_choice and settings.get("prune") != "none":
        text += " Its size was chosen on held-out rows."
    if not proof.finished:
        text += " The search was cut short, by --time-limit or Ctrl-C; a full one may give another tree."
    return text
