cimport cython

@cython.final
cdef class Stack:
    cdef long long[:, ::1] lists, frames
    cdef long long[::1] entries
    cdef int[::1] rows, row, branch
    cdef unsigned int[::1] position
    cdef double[::1] weights, weight, shares
    cdef long long[::1] words, word, sizes, offsets, cursors, sharing
    cdef readonly bint packed
    cdef readonly object packing
    cdef readonly Py_ssize_t buffers, waiting, node, depth, offset, size, first_buffer, next_branch
    cdef Py_ssize_t branches, stop_branch, branch_bits, missing, sharing_count
    cdef bint in_two

    cdef int push(
        self, Py_ssize_t node, Py_ssize_t depth, Py_ssize_t offset, Py_ssize_t size, Py_ssize_t first_buffer,
        Py_ssize_t next_branch,
    ) except -1 nogil
    cpdef Py_ssize_t next_size(self) noexcept nogil
    cdef void pop(self) noexcept nogil
    cdef void restore_weights(self) noexcept nogil
    cdef Py_ssize_t buffer(self, Py_ssize_t number) noexcept nogil
    cdef Py_ssize_t list_start(self, Py_ssize_t number) noexcept nogil
    cdef Py_ssize_t list_size(self, Py_ssize_t start) noexcept nogil
    cdef int split(self, Py_ssize_t first_child, Py_ssize_t branches, double least) except -1 nogil
    cdef double _measure_branches(self) noexcept nogil
    cdef void _count_branches(self) noexcept nogil
    cdef void _partition_rows_in_two(self) noexcept nogil
    cdef void _weigh_branches(self) noexcept nogil
    cdef void _share_rows_in_two(self) noexcept nogil
    cdef void _partition_rows(self) noexcept nogil
