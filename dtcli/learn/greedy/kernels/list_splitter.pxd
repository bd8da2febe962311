cimport cython

from dtcli.learn.greedy.kernels.stack cimport Stack

@cython.final
cdef class ListSplitter:
    cdef Stack stack
    cdef long long[::1] cursors

    cdef void split(self, Py_ssize_t first_number, Py_ssize_t stop_number) noexcept nogil
    cdef void split_from(
        self, Py_ssize_t number, const long long[::1] source, Py_ssize_t start, Py_ssize_t stop
    ) noexcept nogil
    cdef inline void _in_two(self, const long long[::1] source, Py_ssize_t start, Py_ssize_t stop) noexcept nogil
    cdef inline void _in_many(self, const long long[::1] source, Py_ssize_t start, Py_ssize_t stop) noexcept nogil
