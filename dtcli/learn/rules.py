"""From a tree to rules, after Quinlan (1993): one for each leaf, shortened, and then a choice among them."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from dtcli import feedback, threads
from dtcli.data.table import Flags, Floats
from dtcli.learn.kernels.premises import Shortener
from dtcli.learn.kernels.votes import Ballot
from dtcli.model.buffers import view
from dtcli.model.model import Model
from dtcli.model.records import HEADER
from dtcli.model.rules import UNANSWERED, Matcher, Premise, Rule, RuleSet
from dtcli.model.tolerance import EPSILON
from dtcli.model.tree import Tree
from dtcli.prune.mdl import bits_of_tests
from dtcli.prune.sample import Sample

Path = list[tuple[int, int]]  # nodes, each with the branch taken

CONFIDENCE = 0.25  # of the estimate by which premises are dropped
REDUNDANCY = 0.15  # many premises would have done as well, so only this share of a rule's bits is charged
MOST_PASSES = 20


def rules_of(model: Model, training: Sample) -> RuleSet:
    rules = _shortened(model, training)
    kept, default = _select(model, list(rules), list(rules.values()), training)
    return RuleSet(model.schema, tuple(kept), default, model.settings, None, model.attribute_costs)


def _paths(tree: Tree) -> Iterator[tuple[Path, int]]:
    """To each leaf that has rows, from left to right."""
    path: Path = []
    waiting = [(child, 0) for child in reversed(tree.children(0))]
    while waiting:
        node, level = waiting.pop()
        parent = int(tree.parents[node])
        path[level:] = [(parent, node - int(tree.first_child[parent]))]
        waiting += [(child, level + 1) for child in reversed(tree.children(node))]
        if not tree.branches[node] and tree.weights[node] >= EPSILON:
            yield path.copy(), node


def _shortened(model: Model, training: Sample) -> dict[Rule, float]:
    """The distinct rules, each with the bits that it takes to state."""
    tree, paths = model.tree, list(_paths(model.tree))
    inner, bits = np.flatnonzero(tree.branches), bits_of_tests(tree, model.schema)
    tests = {node: tree.tests(node)[0] for node in inner.tolist()}
    first_only = replace(tree, test_stop=tree.test_stop.copy())  # a rule has no surrogates
    first_only.test_stop[inner] = tree.test_start[inner] + HEADER + tree.records[tree.test_start[inner] + 2]

    def premise(node: int, branch: int) -> Premise:
        return tests[node], branch if branch < tests[node].branches(model.schema) else UNANSWERED

    def shorten(part: range) -> list[tuple[Rule, float]]:
        shortener, found = Shortener(first_only, training, CONFIDENCE, int(tree.depths.max())), []
        for path, leaf in paths[part.start : part.stop]:
            threads.checkpoint()
            wanted = [(node, branch + (premise(node, branch)[1] == UNANSWERED)) for node, branch in path]
            levels, rows, errors = shortener.shorten(wanted, label := int(model.labels[leaf]))
            steps = [path[level] for level in levels]
            size = sum(bits[node] + math.log2(tree.branches[node]) for node, _ in steps)
            rule = Rule(tuple(premise(*step) for step in steps), label, rows, errors)
            found.append((rule, size - math.log2(math.factorial(len(steps)))))  # their order says nothing
            progress.done += 1
        return found

    with feedback.stage("Shortening rules", len(paths)) as progress:
        parts = threads.each(shorten, [range(start, start + 256) for start in range(0, len(paths), 256)])
    distinct = {(frozenset(rule.premises), rule.label): (rule, size) for part in parts for rule, size in part}
    return {rule: size for rule, size in distinct.values() if rule.rows >= EPSILON}


def _select(model: Model, rules: list[Rule], bits: list[float], training: Sample) -> tuple[list[Rule], int]:
    """Let rules leave and join for as long as that shortens the description of the rules and their errors."""
    weights, counts = np.zeros(len(training.target)), model.tree.counts[0]
    weights[training.rows] = training.weights
    covered = [view(rows.copy()) for rows in Matcher(rules).covered(training.cells, training.rows)]
    ballot, votes = (
        Ballot(training.target, weights, len(counts)),
        [round(rule.confidence * 1e9) for rule in rules],
    )
    for rule, rows, vote in zip(rules, covered, votes, strict=True):
        ballot.cast(rows, rule.label, vote)
    errors = model.errors[model.tree.branches == 0].sum()
    error_bits = math.log2(max((counts.sum() + 1) / (errors + 1) - 1, 2) * max(len(counts) - 1, 1))
    chosen, ballot.default = [True] * len(rules), int(model.labels[0])
    for _ in range(MOST_PASSES):
        before = chosen.copy(), ballot.default
        for at in sorted(range(len(rules)), key=lambda at: rules[at].confidence):
            vote, sign = votes[at], -1 if chosen[at] else 1
            saved = ballot.errors_saved(covered[at], rules[at].label, sign * vote)
            if saved * error_bits > sign * REDUNDANCY * max(bits[at], 1) + EPSILON:
                ballot.cast(covered[at], rules[at].label, sign * vote)
                chosen[at] = not chosen[at]
        ballot.default = _default(training, ballot.silent()[training.rows], counts, ballot.default)
        if (chosen, ballot.default) == before:
            break
    return [rule for rule, keep in zip(rules, chosen, strict=True) if keep], ballot.default


def _default(training: Sample, silent: Flags, counts: Floats, current: int) -> int:
    """The commonest class among the rows that no rule applies to."""
    left = np.bincount(training.target[training.rows[silent]], training.weights[silent], len(counts))
    return int(left.argmax()) if left.max() > left[current] + EPSILON else current
