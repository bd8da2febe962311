cimport cython

from dtcli.data.kernels.shuffle cimport JavaRandom
from dtcli.learn.gradient.kernels.shard cimport Shard
from dtcli.learn.gradient.kernels.splitter cimport GrowingLeaves, Splitter

@cython.final
cdef class GradientGrower:
    cdef Splitter splitter
    cdef GrowingLeaves leaves
    cdef JavaRandom random
    cdef Shard first_shard
    cdef list shards
    cdef object move_array
    cdef readonly object derivatives
    cdef const int[::1] starts, bundle_starts, bundle_of, first_digits
    cdef const int[:, ::1] digits
    cdef unsigned char[::1] needed
    cdef int[::1] columns, shuffled, bundles
    cdef int[:, ::1] moves
    cdef double gradient_scale, hessian_scale, row_share, certain, learning_rate
    cdef bint weighing
    cdef long long seed
    cdef Py_ssize_t max_leaves, max_depth, shard_count, size, move_count, parent, counted, width

    cdef int grow_leaves(self) except -1 nogil
    cdef void choose_columns(self) noexcept nogil
    cdef int split(self, Py_ssize_t leaf) except -1 nogil
    cdef void bound(self, Py_ssize_t left, Py_ssize_t right, int direction) noexcept nogil
    cdef void record(self, Py_ssize_t leaf, Py_ssize_t new, Py_ssize_t column) noexcept nogil
    cdef int count(self, Py_ssize_t parent, Py_ssize_t leaf) except -1 nogil
    cdef int gather(self, long long[:, ::1] histograms) except -1 nogil
    cdef void work(self, Shard shard) noexcept nogil
