"""Making a tree's answers rise or fall with some attributes, for every row."""

import numpy as np
from numpy.typing import NDArray

from dtcli.data.table import Flags, Floats, Ints


def ordered_pairs(reach: Flags, starts: Ints, signs: NDArray[np.int8]) -> Flags:
    """Whether leaf i may not answer more than leaf j, since a change of one attribute takes a row there.

    `reach` says, by leaf and bin, whether a row in that bin can reach the leaf.
    """
    pairs = np.zeros((len(reach), len(reach)), bool)
    for at, leaf in enumerate(reach):
        apart = ~np.logical_or.reduceat(reach & leaf, starts[:-1], axis=1)
        for column in np.flatnonzero(signs):
            known = reach[:, starts[column] + 1 : starts[column + 1]]
            lowest = known.argmax(axis=1) * int(signs[column])
            # Two leaves that share only the missing value are apart too, but a row has one leaf: so never.
            differ = apart[:, column] & (apart.sum(axis=1) == 1) & known.any(axis=1) & known[at].any()
            pairs[at] |= differ & (lowest > lowest[at])
    return pairs


def pooled(values: Floats, weights: Floats, pairs: Flags) -> Floats:
    """Isotonic regression by pooling adjacent violators: leaves that are out of order share their mean."""
    values, pools, waiting = values.copy(), np.arange(len(values)), np.ones(len(values), bool)
    while waiting.any():
        ready = np.flatnonzero(waiting & ~pairs[waiting].any(axis=0))
        leaf = ready[values[ready].argmin()]
        waiting[leaf] = False
        while True:
            pool = pools == pools[leaf]
            higher = np.flatnonzero(pairs[:, pool].any(axis=1) & (values > values[leaf]))
            if not len(higher):
                break
            highest = higher[values[higher].argmax()]
            pool |= pools == pools[highest]
            mean = np.average(values[pool], weights=weights[pool])
            pools[pool], values[pool] = pools[leaf], min(mean, values[highest])
    return values
