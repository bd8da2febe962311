cimport cython

from dtcli.learn.greedy.kernels.distributions cimport Distribution
from dtcli.learn.greedy.kernels.histograms cimport Histograms
from dtcli.learn.greedy.kernels.scorer cimport Scorer
from dtcli.learn.greedy.kernels.sorted_list cimport SortedList
from dtcli.learn.greedy.kernels.stack cimport Stack
from dtcli.learn.greedy.splits.kernels.cut_points cimport CutPoints
from dtcli.learn.greedy.splits.kernels.estimates cimport Estimates

@cython.final
cdef class Sweeper:
    cdef Histograms histograms
    cdef Scorer scorer
    cdef SortedList list
    cdef Stack stack
    cdef const double[::1] table
    cdef Estimates estimates
    cdef Distribution left
    cdef bint charged, clear_lead
    cdef CutPoints cut_points
    cdef long long[::1] counts
    cdef double no_gain, tie, to_beat, gain, left_weight
    cdef Py_ssize_t cut

    cdef void search(self, Py_ssize_t start, Py_ssize_t stop, Distribution whole, double before) noexcept nogil
    cdef void _sweep(self, Py_ssize_t start, Py_ssize_t stop, Distribution whole) noexcept nogil
    cdef inline void _consider(self, Py_ssize_t item, double left_weight, double after) noexcept nogil
    cdef void _score(self, Py_ssize_t item, double left_weight, Distribution whole) noexcept nogil
    cdef void _sweep_bins(self, Py_ssize_t start, Py_ssize_t stop, Distribution whole) noexcept nogil
    cdef void _sweep_weights(self, Py_ssize_t start, Py_ssize_t stop, Distribution whole) noexcept nogil
    cdef void _sweep_counts(self, Py_ssize_t start, Py_ssize_t stop, Distribution whole) noexcept nogil
    cdef inline Py_ssize_t _position(self, Py_ssize_t item) noexcept nogil
    cdef inline void _move(self, Py_ssize_t item) noexcept nogil
    cdef void _lower_to_beat(
        self, Py_ssize_t start, Py_ssize_t first_block, Py_ssize_t stop_block, Distribution whole, double before
    ) noexcept nogil
    cdef double _first_cut(self, Py_ssize_t start, Py_ssize_t block, Distribution whole) noexcept nogil
    cdef bint _sweep_blocks(self, Py_ssize_t start, Py_ssize_t stop, Distribution whole, double before) noexcept nogil
    cdef void _sweep_squares(self, Py_ssize_t start, Py_ssize_t stop, Distribution whole) noexcept nogil
    cdef void _sweep_errors(self, Py_ssize_t start, Py_ssize_t stop, Distribution whole) noexcept nogil
    cdef void _sweep_plainly(self, Py_ssize_t start, Py_ssize_t stop, Distribution whole) noexcept nogil
