cimport cython

from dtcli.learn.optimal.kernels.frontier cimport Frontier, Trials, copy_tree
from dtcli.learn.optimal.kernels.memo cimport Memo
from dtcli.learn.optimal.kernels.node cimport Node
from dtcli.learn.optimal.kernels.stumps cimport Stumps

@cython.final
cdef class Solver:
    cdef readonly Trials trials
    cdef Frontier side
    cdef Solver below
    cdef Stumps stumps
    cdef Memo memo
    cdef const unsigned char[::1] stop

    cdef void try_all(self, Frontier frontier) noexcept nogil
    cdef void try_shallow(self, Frontier frontier) noexcept nogil
    cdef void try_deep(self, Frontier frontier, Py_ssize_t j) noexcept nogil
    cdef long long solve_side(self, Frontier frontier, Py_ssize_t j, bint right, long long cutoff) noexcept nogil
    cdef Py_ssize_t splits(self, Frontier frontier, Py_ssize_t j, bint right) noexcept nogil
    cdef long long raise_bound(self, Py_ssize_t j, bint right, long long bound) noexcept nogil
