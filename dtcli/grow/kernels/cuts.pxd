cimport cython

from dtcli.grow.kernels.candidates cimport Candidates
from dtcli.grow.kernels.criteria cimport Scorer
from dtcli.grow.kernels.tally cimport Tally

@cython.final
cdef class CutFinder:
    cdef Tally tally
    cdef Scorer scorer
    cdef Candidates candidates
    cdef const int[::1] reaches
    cdef double[::1] terms
    cdef long long[::1] tallies
    cdef const unsigned char[::1] nominal
    cdef double min_leaf, least, gain, left_size, before, no_gain
    cdef Py_ssize_t classes, reach, cut, cuts
    cdef bint mdl_correction, least_side, ordinal, tidy

    cdef void load(self, Py_ssize_t attribute) noexcept nogil
    cdef bint find(self, Py_ssize_t attribute) noexcept nogil
    cdef double penalty(self) noexcept nogil
    cdef void propose(self, Py_ssize_t attribute) noexcept nogil
    cdef void search(self, Py_ssize_t start, Py_ssize_t stop, Py_ssize_t whole, double before) noexcept nogil
    cdef double threshold(self, Py_ssize_t cut) noexcept nogil
