cimport cython

from dtcli.learn.greedy.kernels.candidates cimport Candidates
from dtcli.learn.greedy.kernels.histograms cimport Histograms
from dtcli.learn.greedy.kernels.scorer cimport Scorer
from dtcli.learn.greedy.splits.kernels.sweeps cimport Sweeper

@cython.final
cdef class CutFinder:
    cdef Histograms histograms
    cdef Scorer scorer
    cdef Sweeper sweeper
    cdef Candidates candidates
    cdef const unsigned char[::1] nominal
    cdef double[::1] least_sides
    cdef long long[::1] cut_counts
    cdef const double[::1] powers
    cdef const int[::1] most_digits
    cdef double min_leaf, mdl_charge, doubt
    cdef Py_ssize_t classes
    cdef bint mdl_correction, least_side, tidy, counted, estimating

    cdef bint find(self, Py_ssize_t attribute) noexcept nogil
    cdef Py_ssize_t _count_cuts(self, double surplus) noexcept nogil
    cdef void propose(self, Py_ssize_t attribute) noexcept nogil
    cdef double threshold(self, Py_ssize_t cut) noexcept nogil
    cdef double _shortest(self, double below, double middle, double above) noexcept nogil
    cdef double _rounded(self, double number, Py_ssize_t place) noexcept nogil

cdef Py_ssize_t _magnitude(double number) noexcept nogil
