cimport cython

from dtcli.learn.greedy.kernels.distributions cimport Distribution

@cython.final
cdef class Scorer:
    cdef Distribution node, missing, known, right
    cdef const double[::1] table
    cdef Py_ssize_t measure
    cdef double node_impurity, before, tolerance
    cdef bint missing_branch, all_known

    cdef inline double xlogx(self, double x) noexcept nogil
    cdef inline double impurity(self, Distribution rows) noexcept nogil
    cdef double two_way(self, Distribution left, Distribution whole) noexcept nogil
    cdef void open_node(self) noexcept nogil
    cdef void open_attribute(self) noexcept nogil
    cdef double gain(self, double after) noexcept nogil
    cdef double split_info(self, double weight_terms) noexcept nogil
    cdef double two_way_split_info(self, double left_weight) noexcept nogil
    cdef double ratio(self, double gain, double split_info) noexcept nogil
    cdef inline double _entropy(self, Distribution rows) noexcept nogil
    cdef inline void subtract(self, Distribution whole, Distribution side, Distribution rest) noexcept nogil
    cdef inline double _gini(self, Distribution rows) noexcept nogil
    cdef inline double _errors(self, Distribution rows) noexcept nogil
