"""Where the pruning stands, in the words of `prune --trace`."""

from typing import Any

from dtcli.learn.prune.methods import TITLES
from dtcli.learn.prune.repruning import PruningRun
from dtcli.learn.prune.trace import Pass
from dtcli.render.reports.trace import trace_json
from dtcli.workbench.editor import Editor
from dtcli.workbench.pruning import Pruning

_SHOWN = "path", "test", "rows", "as_leaf", "as_subtree", "as_raised", "verdict"
_ACCURACY = ", and then the whole tree's accuracy on them"  # which only the printed trace adds


def pruning_json(editor: Editor) -> dict[str, Any] | None:
    if (pruning := editor.pruning) is None:
        return None
    method, done, total = pruning.settings.prune, pruning.done, len(pruning.verdicts)
    return {
        "method": method,
        "title": TITLES[method],
        "done": done,
        "total": total,
        "next": _verdict(editor, pruning, done) if done < total else None,
        "last": _verdict(editor, pruning, done - 1) if done else None,
    }


def _verdict(editor: Editor, pruning: Pruning, at: int) -> dict[str, Any]:
    method, step = pruning.verdicts[at]
    weight = 1.0 if method == "rep" or step.as_raised is not None else 0.0  # says that there were rows
    run = PruningRun(pruning.settings, None, [Pass(method, [step])], pruning.alpha, None, None, False, weight)
    [traced] = trace_json(editor.model, run)
    return {key: traced["steps"][0].get(key) for key in _SHOWN} | {
        "node": editor.draft.node_at(step.branches_taken()),
        "title": TITLES[method],
        "rule": traced["rule"].replace(_ACCURACY, ""),
    }
