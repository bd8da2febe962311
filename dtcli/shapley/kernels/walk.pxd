cimport cython

from dtcli.model.kernels.router cimport Router

@cython.final
cdef class Walk(Router):
    cdef const double[::1] shares, portions, points, node_answers
    cdef const int[::1] rows
    cdef double[:, :, ::1] reach, known, spread, change  # by level, point and row
    cdef double[:, ::1] prior, own, leaf_spread, leaf_change  # by level and row
    cdef int[:, ::1] taken, test, player
    cdef int[::1] node, child  # by level
    cdef double[:, ::1] contributions, beliefs  # by player and row
    cdef int[::1] branch  # by row
    cdef double[::1] amounts
    cdef Py_ssize_t batch, start, size
    cdef bint has_surrogates

    cdef void _explain_batch(self) noexcept nogil
    cdef void _enter(self, Py_ssize_t level, Py_ssize_t node) noexcept nogil
    cdef void _route(self, Py_ssize_t level, Py_ssize_t node) noexcept nogil
    cdef inline Py_ssize_t _player(self, Py_ssize_t at) noexcept nogil
    cdef Py_ssize_t _deciding_test(self, Py_ssize_t node, Py_ssize_t row) noexcept nogil
    cdef void _add_leaf(self, Py_ssize_t level, Py_ssize_t leaf) noexcept nogil
    cdef void _descend(self, Py_ssize_t level, double share) noexcept nogil
    cdef void _credit(self, Py_ssize_t level) noexcept nogil
    cdef void _hand_up(self, Py_ssize_t level) noexcept nogil
