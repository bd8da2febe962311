cimport cython

from dtcli.learn.greedy.kernels.distributions cimport Bins, Distribution
from dtcli.learn.greedy.kernels.scorer cimport Scorer
from dtcli.learn.greedy.kernels.sorted_list cimport SortedList
from dtcli.learn.greedy.kernels.stack cimport Stack
from dtcli.learn.greedy.kernels.tallies cimport Tallies
from dtcli.model.kernels.loss cimport Loss

@cython.final
cdef class Histograms:
    cdef Stack stack
    cdef Scorer scorer
    cdef Loss loss
    cdef Bins bins
    cdef SortedList list
    cdef Tallies tallies
    cdef const unsigned char[:, ::1] row_codes
    cdef const int[::1] target_classes, levels, slots, list_numbers
    cdef const double[::1] target_numbers, numbers, denominators
    cdef const double[:, ::1] coded_values
    cdef const long long[::1] starts
    cdef int[::1] row_counts
    cdef double[::1] amount
    cdef unsigned short[::1] label, renumbered
    cdef long long[::1] first_bins, first_cells, bin_of, codes, first_items
    cdef Py_ssize_t most_classes, free_bin, attribute, known_rows, items, touched
    cdef bint unit_weights, integer_weights, in_bins, numeric

    cdef bint count_node(self, double[:, ::1] counts, Py_ssize_t node) noexcept nogil
    cdef void _count_classes(self, double[:, ::1] counts, Py_ssize_t node) noexcept nogil
    cdef void _count_weights(self, double[:, ::1] counts, Py_ssize_t node) noexcept nogil
    cdef void _count_numbers(self, double[:, ::1] counts, Py_ssize_t node) noexcept nogil
    cdef void count_coded(self) noexcept nogil
    cdef void count_coded_by_target(self) noexcept nogil
    cdef void load(self, Py_ssize_t attribute, bint need_bins) noexcept nogil
    cdef Py_ssize_t code(self, Py_ssize_t item) noexcept nogil
    cdef double value(self, Py_ssize_t item) noexcept nogil
    cdef void count(self, Py_ssize_t start, Py_ssize_t stop, Distribution total) noexcept nogil
    cdef void _count_coded_rows(self) noexcept nogil
    cdef void _count_coded_weights(self) noexcept nogil
    cdef inline void _prefetch(self, Py_ssize_t i) noexcept nogil
    cdef inline double _weigh(self, Py_ssize_t bin) noexcept nogil
    cdef void _load_histogram(self, Py_ssize_t first_bin, Py_ssize_t values) noexcept nogil
    cdef void assign(self, Py_ssize_t attribute, double threshold) noexcept nogil
    cdef inline void _open_list(self, Py_ssize_t attribute) noexcept nogil
    cdef void _load_list(self, Py_ssize_t attribute, bint need_bins) noexcept nogil
