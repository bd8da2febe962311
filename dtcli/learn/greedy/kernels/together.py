"""Growing one large node on several threads, while there are too few nodes to go round.

The threads share out its sorted lists: first to find each one's best split, and then to partition them.
"""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import double, longlong

from dtcli.learn.greedy.kernels.chooser import Chooser
from dtcli.learn.greedy.kernels.grower import Grower
from dtcli.learn.greedy.kernels.histograms import Histograms
from dtcli.learn.greedy.kernels.list_splitter import ListSplitter
from dtcli.model.buffers import view
from dtcli.runtime import crew, scratch, threads


class Together:
    def __init__(self, grower: Grower, plan: Any, most_threads: int) -> None:
        self.grower, self.plan = grower, plan
        self.threads = min(most_threads, grower.stack.buffers - 1)

    def grow_node(self) -> None:
        """What one round of `Grower.grow` does."""
        grower: Grower = self.grower
        grower.stack.pop()
        node: Index = grower.stack.node
        self.waiting = iter(np.asarray(grower.chooser.listed).tolist())  # all the threads draw from it
        with threads.limit(self.threads):
            choosers = crew.each(self.propose, range(self.threads))
            for chooser in choosers[1:] if self.may_split else ():
                grower.chooser.merge(chooser)
            grower.chooser.proposed = self.may_split
            with cython.nogil:
                with_lists: cython.bint = grower.split(node, self.may_split)
            grower.chooser.proposed = False
            if with_lists:
                crew.each(self.split_lists, crew.each(self.share_of_lists, range(self.threads)))

    def propose(self, thread: int) -> Chooser:
        """The first thread has the grower's own chooser, and the coded attributes. Each counts the node."""
        grower: Grower = self.grower
        chooser: Chooser = (
            Chooser(Histograms(grower.stack, self.plan), self.plan) if thread else grower.chooser
        )
        counts: double[:, ::1] = view(np.zeros((1, grower.counts.shape[1]))) if thread else grower.counts
        node: Index = 0 if thread else grower.stack.node
        first: cython.bint = not thread
        with cython.nogil:
            impure: cython.bint = chooser.histograms.count_node(counts, node)
            may_split: cython.bint = impure and not grower.stops(chooser.scorer.node.weight)
            self.may_split = may_split
            chooser.open(chooser.may_estimate)
            if may_split and first:
                chooser.propose_coded()
        attribute: Index
        for attribute in self.waiting if may_split else ():
            with cython.nogil:
                chooser.propose(attribute)
        return chooser

    def share_of_lists(self, thread: int) -> tuple[int, int, Any]:
        """Its first and last list, and the last's entries: a copy, if the next thread needs their buffer."""
        lists = self.grower.stack.buffers - 1
        last = lists * (thread + 1) // self.threads - 1
        start = self.grower.stack.list_start(last)
        entries = np.asarray(self.grower.stack.entries)[start : start + self.grower.stack.list_size(start)]
        if last < lists - 1:  # the first copy goes where the node's words were, which is memory in use
            copy = scratch.empty(len(entries), np.int64) if thread else np.asarray(self.grower.stack.word)
            copy[: len(entries)] = entries
            entries = copy[: len(entries)]
        return lists * thread // self.threads, last, entries

    def split_lists(self, share: tuple[int, int, Any]) -> None:
        first: Index = share[0]
        last: Index = share[1]
        entries: cython.const[longlong][::1] = view(share[2])
        splitter: ListSplitter = ListSplitter(self.grower.stack)
        with cython.nogil:
            splitter.split(first, last)
            splitter.split_from(last, entries, 0, entries.shape[0])
