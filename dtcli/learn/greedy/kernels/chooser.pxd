cimport cython

from dtcli.data.kernels.shuffle cimport JavaRandom
from dtcli.learn.greedy.kernels.candidates cimport Candidates
from dtcli.learn.greedy.kernels.histograms cimport Histograms
from dtcli.learn.greedy.kernels.scorer cimport Scorer
from dtcli.learn.greedy.splits.kernels.cuts cimport CutFinder
from dtcli.learn.greedy.splits.kernels.flags cimport FlagFinder
from dtcli.learn.greedy.splits.kernels.groups cimport GroupFinder
from dtcli.learn.greedy.splits.kernels.intervals cimport IntervalFinder
from dtcli.learn.greedy.splits.kernels.subsets cimport SubsetFinder

@cython.final
cdef class Chooser:
    cdef Histograms histograms
    cdef Scorer scorer
    cdef Candidates candidates
    cdef CutFinder cuts
    cdef IntervalFinder intervals
    cdef SubsetFinder subsets
    cdef GroupFinder groups
    cdef FlagFinder flags
    cdef JavaRandom random
    cdef int[::1] drawn, contenders
    cdef Py_ssize_t draws
    cdef long long seed
    cdef const int[::1] attributes, coded, listed, origins
    cdef const unsigned char[::1] unordered, averaged
    cdef const double[::1] costs
    cdef double no_gain, min_gain, average
    cdef bint by_ratio, by_average, by_intervals, by_groups, by_tan, costed, may_estimate, proposed

    cdef Py_ssize_t choose(self, double min_gain) noexcept nogil
    cdef double score(self, Py_ssize_t attribute) noexcept nogil
    cdef double merit(self, Py_ssize_t attribute) noexcept nogil
    cdef void open(self, bint may_estimate) noexcept nogil
    cdef void propose_coded(self) noexcept nogil
    cdef void merge(self, Chooser other) noexcept nogil
    cdef Py_ssize_t _compare(self, bint may_estimate) noexcept nogil
    cdef Py_ssize_t _compare_drawn(self) noexcept nogil
    cdef bint _wins_anyway(self, Py_ssize_t winner, double doubt) noexcept nogil
    cdef void _reseed(self) noexcept nogil
    cdef void propose(self, Py_ssize_t attribute) noexcept nogil
    cdef double _average_gain(self, Py_ssize_t contenders) noexcept nogil
    cdef Py_ssize_t _obstacle(self, Py_ssize_t attribute) noexcept nogil
    cdef Py_ssize_t _winner(self) noexcept nogil
