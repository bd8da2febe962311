cimport cython

@cython.final
cdef class Node:
    cdef const int[:, ::1] ranks
    cdef const int[::1] labels
    cdef const long long[::1] weights, sizes
    cdef int[:, ::1] lists
    cdef long long[::1] totals, below
    cdef unsigned char[::1] kept
    cdef Py_ssize_t count, orders, classes
    cdef long long weight, size, least_size, unit
    cdef readonly long long stump_value, stump_bound
    cdef readonly Py_ssize_t stump_order, stump_cut

    cdef void fill(self, Node parent, Py_ssize_t order, Py_ssize_t cut, bint right) noexcept nogil
    cdef void add_up(self) noexcept nogil
    cdef long long leaf_value(self) noexcept nogil
    cdef Py_ssize_t rank_at(self, Py_ssize_t order, Py_ssize_t place) noexcept nogil
    cpdef Py_ssize_t threshold(self, Py_ssize_t order, Py_ssize_t cut) noexcept nogil
    cdef Py_ssize_t cut_from(self, Py_ssize_t order, Py_ssize_t place) noexcept nogil
    cdef Py_ssize_t cut_until(self, Py_ssize_t order, Py_ssize_t place) noexcept nogil
    cpdef void find_stump(self, bint by_gini) noexcept nogil
    cdef long long errors(self) noexcept nogil
    cdef long long gini(self) noexcept nogil
