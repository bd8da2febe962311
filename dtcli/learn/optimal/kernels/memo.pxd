cimport cython

from dtcli.learn.optimal.kernels.node cimport Node

@cython.final
cdef class Memo:
    cdef const long long[:, ::1] marks
    cdef long long[:, ::1] slots
    cdef long long first, second, limits
    cdef Py_ssize_t slot

    cdef void look_for(self, Node node, Py_ssize_t order, Py_ssize_t cut, bint right, long long limits) noexcept nogil
    cdef long long bound(self) noexcept nogil
    cdef void keep(self, long long bound) noexcept nogil
