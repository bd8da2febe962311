cimport cython

from dtcli.grow.kernels.candidates cimport Candidates
from dtcli.grow.kernels.criteria cimport Scorer
from dtcli.grow.kernels.cuts cimport CutFinder
from dtcli.grow.kernels.subsets cimport SubsetFinder
from dtcli.grow.kernels.tally cimport Tally

@cython.final
cdef class Chooser:
    cdef Tally tally
    cdef Scorer scorer
    cdef Candidates candidates
    cdef CutFinder cuts
    cdef SubsetFinder subsets
    cdef const int[::1] attributes
    cdef const unsigned char[::1] nominal, averaged

    cdef Py_ssize_t choose(self) noexcept nogil
