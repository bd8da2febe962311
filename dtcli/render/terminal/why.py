"""Each row's way down the tree, in a line of text."""

from collections.abc import Sequence
from functools import cache, lru_cache

from dtcli.data.table import Table
from dtcli.io.write.columns import TextColumn
from dtcli.model.paths import RowPath, row_paths, shares
from dtcli.model.splits import Split, SplitKind
from dtcli.model.tree_model import TreeModel
from dtcli.render.words import conditions, has_strict_cuts, leaf_value, way_to

REMEMBERED = 1 << 16  # texts, of paths and of the ways to nodes


class Reasons:
    def __init__(self, model: TreeModel) -> None:
        tree = model.tree
        self.model, self.shares = model, shares(tree)
        self.parents = tree.parents.data
        self.first_child, self.branches = tree.first_child.data, tree.branches.data
        self._words, self._ending = cache(self._words_of), cache(self._ending_of)
        self._share = cache(lambda node: f"{self.shares[node] * 100:.3g}% ")
        self._way, self._text = lru_cache(REMEMBERED)(self._way_to), lru_cache(REMEMBERED)(self._text_of)

    def column(self, table: Table) -> TextColumn:
        distinct, codes = row_paths(self.model, table, self.shares)
        return TextColumn("why", list(map(self._text, distinct)), codes, "string")

    def _words_of(self, node: int, answered: int, missing: bool) -> list[str]:
        """For each branch. `answered` is the position of the test that chose it."""
        tests = self.model.tree.tests(node)
        words = self._conditions(node, tests[0])
        if answered <= 0:
            return words
        cause, stand_in = "missing" if missing else "value unseen here", tests[answered]
        if stand_in.kind != SplitKind.ALWAYS:
            return [
                f"{a} ({cause}; by the surrogate {b})"
                for a, b in zip(words, self._conditions(node, stand_in), strict=False)
            ]
        way = "filled in" if self.model.settings.get("missing") == "fill" else "the majority branch"
        own = words[-1] if missing else f"{words[-1]} ({cause})"
        return [*(f"{text} ({cause}; {way})" for text in words[:-1]), own]

    def _conditions(self, node: int, test: Split) -> list[str]:
        model = self.model
        worded = conditions(
            model.schema, test, above=way_to(model.tree, node), written=has_strict_cuts(model)
        )
        return [" ".join(condition.quoted()) for condition in worded]

    def _ending_of(self, leaf: int) -> str:
        model = self.model
        if model.schema.regression:
            return f" -> {leaf_value(model, leaf)}"
        label = model.labels[leaf]
        chance = f" (p {model.answers[leaf, label]:.3g})" if model.answers[leaf, label] < 1 else ""
        return f" -> {model.schema.classes[label]}{chance}"

    def _way_to(self, node: int) -> str:
        words = []
        while node:
            child, node = node, self.parents[node]
            words.append(self._words(node, 0, False)[child - self.first_child[node]])
        return " and ".join(reversed(words))

    def _text_of(self, path: RowPath) -> str:
        if isinstance(path, int):
            return self._way_to(path) or "the tree is one leaf"
        return " and ".join(filter(None, [self._way(path[0][0]), self._detour(path)]))

    def _detour(self, visits: Sequence[tuple[int, int, bool]]) -> str:
        """A shared row's branches go in brackets, each with its share."""
        pieces: list[str] = []
        forks: list[tuple[int, int]] = []  # those still open, each with its last branch
        previous, chosen = -1, (0, False)
        for node, answered, missing in visits:
            if answered and self.model.tree.tests(node)[0].kind == SplitKind.OBLIQUE:
                missing = True  # the path tells only of the sum's first term
            parent = self.parents[node]
            while forks and forks[-1][0] != parent and not self.branches[previous]:
                forks.pop()
                pieces.append("]")
            if forks and forks[-1][0] == parent:
                pieces += "" if previous == parent else " | ", self._share(node)
                chosen = 0, False
            if previous >= 0:
                pieces.append(self._words(parent, *chosen)[node - self.first_child[parent]])
                pieces.append(" and " if self.branches[node] else self._ending(node) if forks else "")
            if answered < 0:
                name = self._words(node, 0, False)[-1].removesuffix(" is missing")
                pieces.append(f"{name} {'is missing' if missing else 'has a value unseen here'}: [")
                forks.append((node, self.first_child[node] + self.branches[node]))
            previous, chosen = node, (answered, missing)
        for fork, stop in reversed(forks):  # a path that was cut short has branches left
            while self.parents[previous] != fork:
                previous = self.parents[previous]
            pieces.append(" | ...]" if self.shares[previous + 1 : stop].any() else "]")
        return "".join(pieces)
