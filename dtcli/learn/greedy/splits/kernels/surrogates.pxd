cimport cython

from dtcli.learn.greedy.kernels.candidates cimport Candidates
from dtcli.learn.greedy.kernels.distributions cimport Distribution
from dtcli.learn.greedy.kernels.histograms cimport Histograms
from dtcli.learn.greedy.kernels.scorer cimport Scorer
from dtcli.learn.greedy.splits.kernels.cuts cimport CutFinder

@cython.final
cdef class SurrogateFinder:
    cdef Histograms histograms
    cdef Scorer scorer
    cdef Candidates candidates
    cdef CutFinder cuts
    cdef Distribution left
    cdef const int[::1] attributes
    cdef const unsigned char[::1] unordered
    cdef Py_ssize_t majority, kept

    cdef void find(self, Py_ssize_t primary) noexcept nogil
    cdef Py_ssize_t next_best(self) noexcept nogil
    cdef void _label_by_branch(self, bint numeric) noexcept nogil
    cdef bint _beats_majority(self, double agreement) noexcept nogil
    cdef void _propose_cut(self, Py_ssize_t attribute) noexcept nogil
    cdef void _propose_groups(self, Py_ssize_t attribute) noexcept nogil
    cdef Py_ssize_t _branch_of(self, Py_ssize_t value) noexcept nogil
