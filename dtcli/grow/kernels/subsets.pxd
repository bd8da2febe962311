cimport cython

from dtcli.grow.kernels.candidates cimport Candidates
from dtcli.grow.kernels.criteria cimport Scorer
from dtcli.grow.kernels.sorting cimport Sorter
from dtcli.grow.kernels.tally cimport Tally

@cython.final
cdef class SubsetFinder:
    cdef Tally tally
    cdef Scorer scorer
    cdef Candidates candidates
    cdef double least, no_gain, gain, side
    cdef bint binary, subsets, by_ratio, blocked
    cdef Sorter sorter
    cdef unsigned char[::1] inside

    cdef void propose(self, Py_ssize_t attribute) noexcept nogil
