cimport cython

from dtcli.learn.greedy.kernels.candidates cimport Candidates
from dtcli.learn.greedy.kernels.scorer cimport Scorer
from dtcli.learn.greedy.kernels.tallies cimport Tallies
from dtcli.learn.greedy.splits.kernels.subsets cimport SubsetFinder

@cython.final
cdef class FlagFinder:
    cdef Tallies tallies
    cdef Scorer scorer
    cdef Candidates candidates
    cdef const int[::1] flags
    cdef int[::1] seconds, usable
    cdef long long[::1] lines
    cdef double least

    cdef void propose_all(self) noexcept nogil
    cdef Py_ssize_t _find_usable(self) noexcept nogil
    cdef inline double _xlogx(self, Py_ssize_t count) noexcept nogil
