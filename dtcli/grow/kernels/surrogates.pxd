cimport cython

from dtcli.grow.kernels.candidates cimport Candidates
from dtcli.grow.kernels.criteria cimport Scorer
from dtcli.grow.kernels.cuts cimport CutFinder
from dtcli.grow.kernels.tally cimport Tally

@cython.final
cdef class SurrogateFinder:
    cdef Tally tally
    cdef Scorer scorer
    cdef Candidates candidates
    cdef CutFinder cuts
    cdef const int[::1] attributes
    cdef const unsigned char[::1] unordered
    cdef Py_ssize_t majority, kept

    cdef void find(self, Py_ssize_t primary) noexcept nogil
    cdef Py_ssize_t next_best(self) noexcept nogil
