cimport cython

@cython.final
cdef class PlainRows:
    cdef unsigned char[::1] text
    cdef unsigned long long[:] kinds
    cdef int[:, :, ::1] spans
    cdef int[::1] ends
    cdef Py_ssize_t width, tile, at, found
    cdef bint is_arff

    cdef Py_ssize_t take(self, Py_ssize_t at, Py_ssize_t row) noexcept nogil
    cdef Py_ssize_t _scan(self) noexcept nogil
    cdef void _note(self, Py_ssize_t row, Py_ssize_t count) noexcept nogil
