"""The first and second derivatives of each row's loss, with respect to its score."""

from __future__ import annotations

import cython
from cython import double


def of_squared_error(
    answers: cython.const[double][::1],
    target: cython.const[double][::1],
    weights: cython.const[double][::1],
    gradients: double[::1],
    hessians: double[::1],
) -> tuple[float, float]:
    """Returns the sum of the gradients' sizes, and that of the hessians."""
    sizes: double = 0.0
    total: double = 0.0
    with cython.nogil:
        for i in range(answers.shape[0]):
            gradients[i], hessians[i] = weights[i] * (answers[i] - target[i]), weights[i]
            sizes += abs(gradients[i])
            total += hessians[i]
    return sizes, total


def of_log_loss(
    chances: cython.const[double][::1],
    label: cython.int,
    target: cython.const[cython.int][::1],
    weights: cython.const[double][::1],
    gradients: double[::1],
    hessians: double[::1],
) -> tuple[float, float]:
    """Likewise, given each row's chance of the class `label`."""
    sizes: double = 0.0
    total: double = 0.0
    with cython.nogil:
        for i in range(chances.shape[0]):
            chance: double = chances[i]
            happened: cython.int = target[i] == label
            gradients[i], hessians[i] = weights[i] * (chance - happened), weights[i] * chance * (1.0 - chance)
            sizes += abs(gradients[i])
            total += hessians[i]
    return sizes, total
