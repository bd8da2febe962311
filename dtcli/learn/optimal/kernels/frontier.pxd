cimport cython

from dtcli.learn.optimal.kernels.node cimport Node

@cython.final
cdef class Trials:
    cdef long long[::1] orders, splits, cuts, firsts, lasts, lows, highs, cutoffs, lefts, rights, values
    cdef int[::1] subtrees
    cdef Py_ssize_t count, stride

@cython.final
cdef class Frontier:
    cdef Node node
    cdef long long[:, ::1] waiting
    cdef Py_ssize_t head, length, room, depth, splits
    cdef readonly int[::1] tree
    cdef readonly bint found
    cdef readonly long long best
    cdef long long best_key, bound

    cpdef void start(self, Py_ssize_t depth, Py_ssize_t splits, long long cutoff) noexcept nogil
    cdef void try_stump(self) noexcept nogil
    cdef long long key(self, Py_ssize_t order, Py_ssize_t splits, Py_ssize_t cut) noexcept nogil
    cdef long long cutoff(self, Py_ssize_t order, Py_ssize_t splits, Py_ssize_t cut) noexcept nogil
    cdef void add(
        self, Py_ssize_t order, Py_ssize_t splits, Py_ssize_t first, Py_ssize_t last, long long low, long long high
    ) noexcept nogil
    cpdef bint take(self, Trials trials) noexcept nogil
    cdef void spread(self, Trials trials, Py_ssize_t at, Py_ssize_t count) noexcept nogil
    cpdef void keep_best(self, Trials trials) noexcept nogil
    cpdef void narrow(self, Trials trials) noexcept nogil
    cpdef void put_back(self, Trials trials) noexcept nogil
    cdef Py_ssize_t reach(self, Py_ssize_t order, Py_ssize_t cut, Py_ssize_t end, long long excess) noexcept nogil

cdef Py_ssize_t copy_tree(int[::1] source, Py_ssize_t start, int[::1] target, Py_ssize_t at) noexcept nogil
