cimport cython

@cython.final
cdef class Coder:
    cdef const int[::1] values
    cdef double attribute_bits, freedom, constant

    cdef double leaf(self, double size, double entropy) noexcept nogil
    cdef double test(self, const double[::1] records, Py_ssize_t at, double size, Py_ssize_t branches) noexcept nogil
    cdef double least_split(self, double size) noexcept nogil
