cimport cython

from dtcli.model.kernels.router cimport Router

@cython.final
cdef class Walk(Router):
    cdef const double[::1] shares, portions, points
    cdef const double[:, ::1] node_answers
    cdef double[:, ::1] contributions, reach, known, spread, change
    cdef double[::1] beliefs, prior, leaf_spread, leaf_change
    cdef int[::1] child, stop, taken, test, player
    cdef Py_ssize_t row, column, size

    cdef void _explain_row(self) noexcept nogil
    cdef inline void _enter(self, Py_ssize_t level, Py_ssize_t node) noexcept nogil
    cdef inline void _route(self, Py_ssize_t level, Py_ssize_t node) noexcept nogil
    cdef inline bint _descend(self, Py_ssize_t level, Py_ssize_t child) noexcept nogil
    cdef inline void _leave(self, Py_ssize_t level) noexcept nogil
    cdef inline void _credit(self, Py_ssize_t at, double amount) noexcept nogil
