cimport cython

from dtcli.learn.greedy.kernels.distributions cimport Bins, Distribution
from dtcli.learn.greedy.kernels.histograms cimport Histograms
from dtcli.learn.greedy.kernels.scorer cimport Scorer
from dtcli.learn.greedy.kernels.sorted_list cimport SortedList

@cython.final
cdef class Estimates:
    cdef Histograms histograms
    cdef Scorer scorer
    cdef Bins bins
    cdef SortedList list
    cdef const double[::1] table
    cdef double[::1] terms, rates, at_edge, slack, at_best, changes
    cdef double scale, margin, class_terms, impurity

    cdef void open(self, Distribution whole) noexcept nogil
    cdef void bound_blocks(self, Py_ssize_t start, Py_ssize_t stop, Distribution whole) noexcept nogil
    cdef void _bound_entropy(self, Distribution whole) noexcept nogil
    cdef void _bound_gini(self, Distribution whole) noexcept nogil
    cdef void _bound_errors(self, Distribution whole) noexcept nogil
    cdef Py_ssize_t reach(self, Py_ssize_t block, Py_ssize_t start, Py_ssize_t stop, double to_beat) noexcept nogil
    cdef void begin(self, Distribution left, Distribution whole) noexcept nogil
    cdef Py_ssize_t advance(
        self, Py_ssize_t start, Py_ssize_t stop, Distribution left, Distribution whole, double to_beat
    ) noexcept nogil
    cdef Py_ssize_t advance_bins(
        self, Py_ssize_t start, Py_ssize_t stop, Distribution left, Distribution whole, double to_beat
    ) noexcept nogil
    cdef inline Py_ssize_t _position(self, Py_ssize_t item) noexcept nogil
    cdef inline double _term(self, double left, double total) noexcept nogil
    cdef inline double _between(self, double x) noexcept nogil
