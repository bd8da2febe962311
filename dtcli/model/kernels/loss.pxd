cdef class Loss:
    cdef double size, errors

    cdef Py_ssize_t judge(self, const double[:, ::1] counts, Py_ssize_t node) noexcept nogil
