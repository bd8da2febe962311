cimport cython

@cython.final
cdef class Candidates:
    cdef int[::1] branches
    cdef double[::1] gains, split_infos, mdl_charges, records
    cdef long long[::1] starts, stops
    cdef Py_ssize_t attribute, end

    cdef void begin(self, Py_ssize_t kind, Py_ssize_t attribute) noexcept nogil
    cdef void add(self, double parameter) noexcept nogil
    cdef void offer(self, Py_ssize_t branches, double gain, double split_info) noexcept nogil
    cdef void copy(self, Candidates other, Py_ssize_t attribute) noexcept nogil
