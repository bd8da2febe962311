cimport cython

from dtcli.learn.greedy.kernels.distributions cimport Bins, Distribution
from dtcli.learn.greedy.kernels.class_counts cimport ClassCounts
from dtcli.learn.greedy.kernels.sorted_list cimport SortedList

@cython.final
cdef class Histograms(ClassCounts):
    cdef Bins bins
    cdef SortedList list
    cdef const unsigned char[:, ::1] byte_codes
    cdef const int[::1] levels, slots, list_numbers
    cdef const double[::1] numbers, denominators
    cdef const double[:, ::1] coded_values
    cdef const long long[::1] starts
    cdef int[::1] row_counts
    cdef long long[::1] first_bins, first_cells, bin_of, codes, first_items
    cdef Py_ssize_t free_bin, attribute, known_rows, items, touched
    cdef bint in_bins

    cdef void open_node(self) noexcept nogil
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
