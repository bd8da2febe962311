cimport cython

from dtcli.learn.greedy.kernels.candidates cimport Candidates
from dtcli.learn.greedy.kernels.chooser cimport Chooser
from dtcli.learn.greedy.kernels.histograms cimport Histograms
from dtcli.learn.greedy.kernels.list_splitter cimport ListSplitter
from dtcli.learn.greedy.splits.kernels.pruning_bound cimport PruningBound
from dtcli.learn.greedy.kernels.scorer cimport Scorer
from dtcli.learn.greedy.kernels.stack cimport Stack
from dtcli.learn.greedy.splits.kernels.oblique cimport ObliqueFinder
from dtcli.learn.greedy.splits.kernels.surrogates cimport SurrogateFinder
from dtcli.model.kernels.router cimport Router

@cython.final
cdef class Grower(Router):
    cdef Stack stack
    cdef Histograms histograms
    cdef Scorer scorer
    cdef Chooser chooser
    cdef SurrogateFinder surrogates
    cdef ObliqueFinder oblique
    cdef PruningBound bound
    cdef ListSplitter lists
    cdef const long long[::1] shifts, masks
    cdef double min_node, min_gain, max_depth
    cdef bint by_surrogates, by_hyperplanes, bounded
    cdef Py_ssize_t node_count, record_count
    cdef readonly double settled  # the weight that has reached a leaf

    cdef int split(self, Py_ssize_t node, bint impure) except -1 nogil
    cdef int decide(self, Py_ssize_t node) except -1 nogil
    cdef bint stops(self, double weight) noexcept nogil
    cdef void remove_test(self, Py_ssize_t node) noexcept nogil
    cdef int apply(self, Py_ssize_t node, Py_ssize_t attribute) except -1 nogil
    cdef bint assign_by_words(self, Py_ssize_t node) noexcept nogil
    cdef double least_gain(self, Py_ssize_t node) noexcept nogil
    cdef bint any_missing(self, Py_ssize_t node) noexcept nogil
    cdef int append_surrogates(self, Py_ssize_t node, Py_ssize_t primary) except -1 nogil
    cdef int append_fallback(self, Py_ssize_t node, Py_ssize_t branch) except -1 nogil
    cdef int append_test(self, Py_ssize_t node, Candidates candidates, Py_ssize_t attribute) except -1 nogil
    cdef int add_children(self, Py_ssize_t node) except -1 nogil
