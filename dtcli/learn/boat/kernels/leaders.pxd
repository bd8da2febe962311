cimport cython

from dtcli.learn.greedy.kernels.distributions cimport Distribution
from dtcli.learn.greedy.kernels.scorer cimport Scorer

@cython.final
cdef class Leaders:
    cdef Scorer scorer
    cdef Distribution left, whole
    cdef const double[::1] values
    cdef long long[::1] cursors, stops
    cdef double[:, ::1] cuts
    cdef double tie, rounding, rounding_per_row, least, same_value, unseen, earliest, lowest, highest
    cdef Py_ssize_t count
    cdef bint open

    cdef Py_ssize_t _next_class(self) noexcept nogil
    cdef void _consider(self, double after, double below, double above) noexcept nogil
