cimport cython

from dtcli.data.kernels.shuffle cimport JavaRandom
from dtcli.learn.greedy.kernels.sorting cimport Sorter

@cython.final
cdef class GrowingLeaves:
    cdef long long[:, ::1] histogram, weights
    cdef long long[::1] total, left
    cdef double[::1] lowest, highest, gain
    cdef int[::1] depth, column, cut
    cdef unsigned char[::1] missing_left

@cython.final
cdef class Splitter:
    cdef const int[::1] starts, columns
    cdef const unsigned char[::1] ordered
    cdef const signed char[::1] monotone
    cdef GrowingLeaves leaves
    cdef long long[::1] sums, weight_sums
    cdef int[::1] bins
    cdef unsigned char[::1] sides
    cdef JavaRandom random
    cdef Sorter sorter
    cdef double hessian_unit, l2, level_l2, least_hessian, least_weight, noise, node_share
    cdef Py_ssize_t cuts
    cdef bint constrained

    cdef void find(self, Py_ssize_t leaf) noexcept nogil
    cdef void sweep(self, Py_ssize_t leaf, Py_ssize_t column) noexcept nogil
    cdef Py_ssize_t line_up(self, Py_ssize_t leaf, Py_ssize_t column) noexcept nogil
    cdef inline bint heavy_enough(self, Py_ssize_t leaf, Py_ssize_t column, Py_ssize_t count, Py_ssize_t cut, bint missing_left) noexcept nogil
    cdef inline double worth(self, Py_ssize_t leaf, long long left, double l2, int direction) noexcept nogil
    cdef inline double value(self, Py_ssize_t leaf, long long pair, double l2) noexcept nogil
    cdef inline double saving(self, Py_ssize_t leaf, long long pair, double l2) noexcept nogil
    cdef inline double gradient(self, long long pair) noexcept nogil
    cdef inline double hessian(self, long long pair) noexcept nogil
    cdef void mark_sides(self, Py_ssize_t leaf) noexcept nogil
