cimport cython

from dtcli.learn.greedy.kernels.distributions cimport Bins, Distribution
from dtcli.learn.greedy.kernels.stack cimport Stack

@cython.final
cdef class SortedList:
    cdef Stack stack
    cdef unsigned short[::1] label
    cdef double[::1] amount, totals
    cdef Py_ssize_t most_edges, start, size, classes, counted_start, counted_stop, block_size, blocks
    cdef bint unit_weights, numeric

    cdef void open(self, Py_ssize_t number, Py_ssize_t classes, bint unit_weights, bint numeric) noexcept nogil
    cdef inline long long entry(self, Py_ssize_t item) noexcept nogil
    cdef inline Py_ssize_t code(self, Py_ssize_t item) noexcept nogil
    cdef inline Py_ssize_t position(self, Py_ssize_t item) noexcept nogil
    cdef void assign(self, Py_ssize_t on_left) noexcept nogil
    cdef void count(self, Py_ssize_t start, Py_ssize_t stop, Distribution total) noexcept nogil
    cdef void count_blocks(self, Py_ssize_t start, Py_ssize_t stop) noexcept nogil
    cdef void read(self, Py_ssize_t edge, Distribution into) noexcept nogil
    cdef Py_ssize_t count_values(self, Bins bins, Py_ssize_t first_bin, long long[::1] first_items) noexcept nogil
    cdef inline Py_ssize_t _count_run(self, Py_ssize_t start, Bins bins, Py_ssize_t bin) noexcept nogil
    cdef inline long long _packed(self, Py_ssize_t item) noexcept nogil
    cdef void _count_numbers(self, Py_ssize_t start, Py_ssize_t stop) noexcept nogil
    cdef void _count_many_classes(self, Py_ssize_t start, Py_ssize_t stop) noexcept nogil
    cdef void _count_rows(self, Py_ssize_t start, Py_ssize_t stop) noexcept nogil
    cdef void _count_weights(self, Py_ssize_t start, Py_ssize_t stop) noexcept nogil

cdef Py_ssize_t _block_size(Py_ssize_t items, Py_ssize_t classes) noexcept nogil
