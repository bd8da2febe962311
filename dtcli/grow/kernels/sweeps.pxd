cimport cython

from dtcli.grow.kernels.blocks cimport Blocks
from dtcli.grow.kernels.criteria cimport Scorer
from dtcli.grow.kernels.tally cimport Tally

@cython.final
cdef class Sweeper:
    cdef Tally tally
    cdef Scorer scorer
    cdef Blocks blocks
    cdef bint charged, leapt
    cdef const int[:, ::1] spacings
    cdef double[::1] terms
    cdef long long[::1] counts
    cdef int[::1] doubts
    cdef double no_gain, tie, least, bar, gain, left_size
    cdef Py_ssize_t near, far, first_tiny, last_tiny, first, last, cut

    cdef void load(self, Py_ssize_t attribute, double least) noexcept nogil
    cdef void search(self, Py_ssize_t start, Py_ssize_t stop, Py_ssize_t whole, double before) noexcept nogil
    cdef Py_ssize_t count_cuts(self, double enough) noexcept nogil
