cimport cython

from dtcli.learn.greedy.kernels.stack cimport Stack

@cython.final
cdef class Tallies:
    cdef Stack stack
    cdef const unsigned char[:, ::1] row_codes
    cdef const int[::1] target
    cdef int[:, ::1] tables
    cdef long long[::1] first_cells, nodes
    cdef Py_ssize_t classes, least_rows, touched
    cdef bint in_use

    cdef bint suits_node(self) noexcept nogil
    cdef Py_ssize_t of_node(self) noexcept nogil
    cdef void pass_down(self, Py_ssize_t first_child) noexcept nogil
    cdef inline Py_ssize_t _place(self) noexcept nogil
    cdef void _count(self, Py_ssize_t table, Py_ssize_t offset, Py_ssize_t size) noexcept nogil
