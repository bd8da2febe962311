"""Reading an outline, as dtree or Weka prints it or as a person types it, into written nodes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from dtcli.data.schema import Schema
from dtcli.learn.written.branches import Ending, SplitHeading, is_title, read_branch, read_heading, read_leaf
from dtcli.learn.written.lines import Line, OutlineLines
from dtcli.learn.written.source import Mistake
from dtcli.learn.written.source import OutlineError as OutlineError
from dtcli.learn.written.splits import split_of
from dtcli.learn.written.vocabulary import Vocabulary
from dtcli.model.splits import Split


@dataclass(eq=False, repr=False)
class WrittenNode:
    line: int  # of the branch that leads here; for the root, the tree's first
    text: str = ""  # that branch's condition, as typed
    split: Split | None = None
    # In the split's order, and then any branch for missing values. None is a branch that was left out.
    children: list["WrittenNode | None"] = field(default_factory=list)
    label: int | None = None
    value: float | None = None  # in place of a label, if the class is a number
    grow: bool = False
    undecided: tuple[float, ...] = ()  # thresholds that neither side claims, as in `< 80` and `> 80`
    rounded: bool = False  # the thresholds are as Weka prints them
    takes_missing: bool = False  # the rows that its parent's test has no answer for come here too
    says_only: bool = False  # some branch is `in {a} only`

    @property
    def test_line(self) -> int:
        return min((child.line for child in self.children if child), default=self.line)

    def walk(self) -> Iterator["WrittenNode"]:
        """This node and those below it, depth first."""
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += filter(None, reversed(node.children))


def read_outline(text: str, schema: Schema, name: str = "the outline") -> WrittenNode:
    """The root. Any counts in the text are passed over."""
    try:
        layout = OutlineLines(text, schema)
        if not layout.top:
            raise Mistake("there is no tree. Write a branch on each line, as in: outlook = sunny: no", line=1)
        return _Reader(Vocabulary(schema, layout.by_weka)).tree(layout.top)
    except Mistake as mistake:
        raise OutlineError(mistake, mistake.line, name) from None


class _Reader:
    def __init__(self, words: Vocabulary) -> None:
        self.words, self.schema = words, words.schema
        # Each node with the lines under it, any heading that they have, and the ordinal values that reach it.
        self.waiting: list[tuple[WrittenNode, list[Line], SplitHeading | None, Mapping[int, range]]] = []

    def tree(self, lines: list[Line]) -> WrittenNode:
        root = WrittenNode(lines[0].number, rounded=self.words.by_weka)
        if is_title(self.words, lines[0].text) and (lines[0].below or lines[1:]):
            lines = lines[0].below + lines[1:]
        self.waiting.append((root, lines, None, {}))
        while self.waiting:
            self._read(*self.waiting.pop())
        return root

    def _read(
        self,
        node: WrittenNode,
        lines: list[Line],
        heading: SplitHeading | None,
        reaching: Mapping[int, range],
    ) -> None:
        first, alone = lines[0], len(lines) == 1
        if not heading:
            if alone and not first.below and (leaf := read_leaf(self.words, first.text)):
                return _end(node, leaf)
            is_branch = not alone and (first.below or "=" in first.text)  # `x = ?` may be either
            if not is_branch and (heading := read_heading(self.words, first.text)):
                if alone and not first.below:
                    raise Mistake(
                        "this test has no branches. Put them below it, indented.", line=first.number
                    )
                lines = first.below or lines[1:]
        children, conditions, later = {}, {}, {}
        for line in lines:
            try:
                text, conditions[line.number], ending = read_branch(
                    self.words, line.text, heading, not line.below
                )
            except Mistake as mistake:
                mistake.line = line.number
                raise
            children[line.number] = child = WrittenNode(line.number, text, rounded=node.rounded)
            if not line.below:
                _end(child, ending)
            elif ending.heading or ending == Ending():
                later[line.number] = line.below, ending.heading
            else:
                raise Mistake(
                    f"line {line.number} ends its branch, so nothing can be under it. Indent this line less, "
                    "or take the class or the ... off that one.",
                    line=line.below[0].number,
                )
        node.split, numbers, node.undecided, joined = split_of(self.schema, conditions, reaching)
        node.says_only = any(it.is_set for it in conditions.values())
        if joined is not None:
            children[joined].takes_missing = True
        node.children = [None if number is None else children[number] for number in numbers]
        for branch, number in reversed(list(enumerate(numbers))):
            if number in later:
                self.waiting.append(
                    (children[number], *later[number], self._narrowed(reaching, node.split, branch))
                )

    def _narrowed(self, reaching: Mapping[int, range], split: Split, branch: int) -> Mapping[int, range]:
        attribute = self.schema.attributes[split.attribute]
        if not attribute.ordered or branch > len(split.parameters):
            return reaching
        edges = [0, *(int(cut) + 1 for cut in split.parameters), len(attribute.values)]
        above = reaching.get(split.attribute, range(len(attribute.values)))
        narrower = range(max(above.start, edges[branch]), min(above.stop, edges[branch + 1]))
        return {**reaching, split.attribute: narrower}


def _end(node: WrittenNode, ending: Ending) -> None:
    node.label, node.value, node.grow, _ = ending
