cimport cython

from dtcli.learn.greedy.kernels.scorer cimport Scorer
from dtcli.learn.greedy.kernels.stack cimport Stack
from dtcli.learn.greedy.kernels.tallies cimport Tallies
from dtcli.model.kernels.loss cimport Loss

cdef class ClassCounts:
    cdef Stack stack
    cdef Scorer scorer
    cdef Loss loss
    cdef Tallies tallies
    cdef const int[::1] target_classes
    cdef const double[::1] target_numbers
    cdef int[::1] class_rows
    cdef double[::1] amount
    cdef unsigned short[::1] label, renumbered
    cdef Py_ssize_t most_classes
    cdef bint unit_weights, integer_weights, numeric

    cdef bint count_node(self, double[:, ::1] counts, Py_ssize_t node) noexcept nogil
    @cython.final
    cdef void _count_classes(self, double[:, ::1] counts, Py_ssize_t node) noexcept nogil
    @cython.final
    cdef void _count_weights(self, double[:, ::1] counts, Py_ssize_t node) noexcept nogil
    @cython.final
    cdef void _count_numbers(self, double[:, ::1] counts, Py_ssize_t node) noexcept nogil
