cimport cython

from dtcli.data.kernels.shuffle cimport JavaRandom
from dtcli.grow.kernels.candidates cimport Candidates
from dtcli.grow.kernels.criteria cimport Scorer
from dtcli.grow.kernels.cuts cimport CutFinder
from dtcli.grow.kernels.groups cimport GroupFinder
from dtcli.grow.kernels.intervals cimport IntervalFinder
from dtcli.grow.kernels.subsets cimport SubsetFinder
from dtcli.grow.kernels.tally cimport Tally

@cython.final
cdef class Chooser:
    cdef Tally tally
    cdef Scorer scorer
    cdef Candidates candidates
    cdef CutFinder cuts
    cdef IntervalFinder intervals
    cdef SubsetFinder subsets
    cdef GroupFinder groups
    cdef JavaRandom random
    cdef int[::1] drawn
    cdef Py_ssize_t draws
    cdef long long seed
    cdef const int[::1] attributes, origins
    cdef const unsigned char[::1] unordered, averaged
    cdef const double[::1] costs
    cdef double no_gain, average
    cdef bint by_ratio, by_average, by_intervals, by_groups, by_tan, costed

    cdef Py_ssize_t choose(self, double min_gain) noexcept nogil
    cdef double score(self, Py_ssize_t attribute) noexcept nogil
    cdef double merit(self, Py_ssize_t attribute) noexcept nogil
