cimport cython

from dtcli.grow.kernels.candidates cimport Candidates
from dtcli.grow.kernels.criteria cimport Scorer
from dtcli.grow.kernels.hyperplanes cimport Climber
from dtcli.grow.kernels.tally cimport Tally
from dtcli.model.kernels.router cimport Router

@cython.final
cdef class ObliqueFinder:
    cdef Router router
    cdef Tally tally
    cdef Scorer scorer
    cdef Candidates candidates
    cdef Climber climber
    cdef const int[::1] numeric
    cdef int[::1] chosen, positions, drawn
    cdef double[::1] means, spreads, weights
    cdef double least, charge, bits
    cdef Py_ssize_t slot, most_terms, most_points
    cdef bint quick

    cdef bint propose(self, double gain) noexcept nogil
    cdef bint beats(self, double gain) noexcept nogil
