cimport cython

cdef class Router:
    cdef const unsigned char[:, ::1] byte_codes
    cdef const double[:, ::1] levels
    cdef const int[::1] slots, codes
    cdef const long long[::1] starts
    cdef const double[::1] numbers
    cdef double[:, ::1] counts
    cdef int[::1] by_value, first_child, branches, test_start, test_stop
    cdef double[::1] records, values, sums

    @cython.final
    cdef inline double cell(self, Py_ssize_t attribute, Py_ssize_t row) noexcept nogil
    @cython.final
    cdef Py_ssize_t answer(self, Py_ssize_t at, Py_ssize_t row) noexcept nogil
    cdef void assign(
        self, Py_ssize_t node, const int[::1] rows, Py_ssize_t start, Py_ssize_t size, int[::1] branch
    ) noexcept nogil
    cdef inline Py_ssize_t _count_below(self, Py_ssize_t first, Py_ssize_t count, double value) noexcept nogil
    cdef Py_ssize_t _tabulate(self, Py_ssize_t at, Py_ssize_t rows, Py_ssize_t missing) noexcept nogil
    cdef void _fetch(self, Py_ssize_t attribute, const int[::1] rows, Py_ssize_t start, Py_ssize_t size) noexcept nogil
    cdef void _add_terms(self, Py_ssize_t at, const int[::1] rows, Py_ssize_t start, Py_ssize_t size) noexcept nogil
    cdef void _to_branches(
        self, Py_ssize_t at, Py_ssize_t past, Py_ssize_t missing, int[::1] branch, Py_ssize_t first, Py_ssize_t size
    ) noexcept nogil
