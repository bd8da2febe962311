cimport cython

from dtcli.learn.optimal.kernels.frontier cimport Trials
from dtcli.learn.optimal.kernels.node cimport Node

@cython.final
cdef class Stumps:
    cdef short[:, ::1] narrow, narrow_sums
    cdef float[:, ::1] medium, medium_sums
    cdef double[:, ::1] wide, wide_sums
    cdef long long[::1] leaves, stumps

    cdef void find(self, Node node, Trials trials) noexcept nogil
