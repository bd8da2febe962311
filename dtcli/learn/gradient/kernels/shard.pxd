cimport cython

@cython.final
cdef class Shard:
    cdef const unsigned char[:, ::1] codes, by_column
    cdef const double[::1] gradients, hessians
    cdef long long[::1] pairs, weights, histogram
    cdef int[::1] rows, spare, firsts, lasts
    cdef long long total
    cdef Py_ssize_t offset

    cdef void start(self, double gradient_scale, double hessian_scale, double share, double certain, long long seed) noexcept nogil
    cdef void partition(self, Py_ssize_t leaf, Py_ssize_t new, Py_ssize_t column, const unsigned char[::1] sides) noexcept nogil
    cdef void count(self, Py_ssize_t leaf, const int[::1] starts, const int[::1] bundles, Py_ssize_t width, bint weighing) noexcept nogil
    cdef void absorb(self, Shard other) noexcept nogil
    cdef Py_ssize_t size(self, Py_ssize_t leaf) noexcept nogil
