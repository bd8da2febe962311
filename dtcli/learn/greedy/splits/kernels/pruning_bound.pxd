cimport cython

from dtcli.learn.greedy.kernels.histograms cimport Histograms
from dtcli.model.kernels.lengths cimport Coder
from dtcli.model.kernels.router cimport Router

@cython.final
cdef class PruningBound:
    cdef Histograms histograms
    cdef Coder coder
    cdef bint collapse
    cdef int[::1] parents
    cdef unsigned char[::1] safe
    cdef double[::1] missing
    cdef double weight, errors, bits

    cdef bint removes_any_split(self, Router tree, Py_ssize_t node) noexcept nogil
    cdef int removes_its_split(self, Router tree, Py_ssize_t node) except -1 nogil
    cdef inline bint _may_stop(self, Py_ssize_t node) noexcept nogil
    cdef void _judge(self, Router tree, Py_ssize_t node) noexcept nogil
    cdef void _count_children(self, Router tree, Py_ssize_t first, Py_ssize_t branches) noexcept nogil
