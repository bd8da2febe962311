cimport cython

from dtcli.model.kernels.router cimport Router

@cython.final
cdef class Patterns(Router):
    cdef const double[::1] shares, node_answers, matters  # by node
    cdef const double[:, ::1] points, weights
    cdef double[:, ::1] contributions
    cdef Py_ssize_t size, level
    cdef int[::1] node, child, player, players  # by level; `players` counts those above it
    cdef double[::1] share_above
    cdef long long[:, ::1] patterns  # by level and row
    cdef int[:, ::1] taken
    cdef int[::1] attribute  # by player
    cdef double[::1] share
    cdef int[::1] rows, group
    cdef int[::1] table, used  # a hash table of the distinct patterns, and the slot of each
    cdef long long[::1] distinct
    cdef double[::1] reach, failing  # by distinct pattern
    cdef double[:, ::1] own, worth

    cdef void _enter(self, Py_ssize_t node) noexcept nogil
    cdef void _descend(self, Py_ssize_t level, Py_ssize_t child) noexcept nogil
    cdef Py_ssize_t _find_distinct(self, Py_ssize_t level) noexcept nogil
    cdef void _value(self, Py_ssize_t players, Py_ssize_t count, double answer) noexcept nogil
