cimport cython

from dtcli.learn.prune.kernels.descent cimport Descent
from dtcli.learn.prune.kernels.estimates cimport Estimator

@cython.final
cdef class WholeRaiser(Descent):
    cdef Estimator estimator
    cdef const int[::1] classes
    cdef int[::1] order, firsts, sizes, stack
    cdef double[::1] estimates, trial_estimates
    cdef double[:, ::1] tabled  # the estimates of small leaves, by size and majority; 0 until needed
    cdef Py_ssize_t waiting

    cdef double as_leaf(self, Py_ssize_t node) noexcept nogil
    cdef void judge(self, Py_ssize_t node) noexcept nogil
    cdef bint try_raising(self, Py_ssize_t node, Py_ssize_t child, double limit) noexcept nogil
    cdef double add_rows(self, Py_ssize_t node, Py_ssize_t start, Py_ssize_t stop) noexcept nogil
    cdef void take_back(self, Py_ssize_t start, Py_ssize_t stop) noexcept nogil
    cdef void raise_child(self, Py_ssize_t node, Py_ssize_t child) noexcept nogil
    cdef void sort(self, Py_ssize_t top) noexcept nogil
    cdef void _schedule(self, Py_ssize_t node, bint again) noexcept nogil
    cdef void _divide(self, Py_ssize_t node) noexcept nogil
