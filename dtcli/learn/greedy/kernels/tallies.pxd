cimport cython

from dtcli.learn.greedy.kernels.distributions cimport Bins
from dtcli.learn.greedy.kernels.stack cimport Stack

@cython.final
cdef class Tallies:
    cdef Stack stack
    cdef const unsigned char[:, ::1] byte_codes, sum_bytes
    cdef const int[::1] target
    cdef int[::1] cells, bin_of
    cdef long long[::1] first_cells, shifts, masks, nodes, present
    cdef unsigned long long[:, ::1] sums
    cdef const unsigned long long[::1] spread
    cdef Py_ssize_t classes, present_count, flags, class_shift, width, table, least_rows, touched
    cdef bint in_use

    cdef void count_classes(self, int[::1] totals) noexcept nogil
    cdef bint suits_node(self) noexcept nogil
    cdef void fill(self, Bins bins) noexcept nogil
    cdef Py_ssize_t line(self, Py_ssize_t label) noexcept nogil
    cdef void pass_down(self, Py_ssize_t first_child) noexcept nogil
    cdef inline Py_ssize_t _place(self) noexcept nogil
    cdef inline bint _has_node(self) noexcept nogil
    cdef inline Py_ssize_t _line(self, Py_ssize_t table, Py_ssize_t k) noexcept nogil
    cdef void _count(self, Py_ssize_t table, Py_ssize_t offset, Py_ssize_t size) noexcept nogil
    cdef void _count_words(self, Py_ssize_t table, Py_ssize_t start, Py_ssize_t stop) noexcept nogil
    cdef void _count_rows(self, Py_ssize_t table, Py_ssize_t start, Py_ssize_t stop) noexcept nogil
