from dtcli.model.kernels.router cimport Router

cdef class Descent(Router):
    cdef int[::1] rows, reached, branch, held, edges
    cdef int[::1] nodes, stops  # of the visits that wait; each starts where the one before it stops

    cdef void find_leaves(self, Py_ssize_t top, Py_ssize_t start, Py_ssize_t stop) noexcept nogil
    cdef void _group(self, Py_ssize_t node, Py_ssize_t start, Py_ssize_t size) noexcept nogil
