cimport cython

from dtcli.learn.greedy.kernels.histograms cimport Histograms
from dtcli.learn.greedy.kernels.sorted_list cimport SortedList
from dtcli.learn.greedy.kernels.stack cimport Stack

@cython.final
cdef class CutPoints:
    cdef Histograms histograms
    cdef const int[:, ::1] spacings
    cdef SortedList list
    cdef Stack stack
    cdef double least
    cdef Py_ssize_t near, far, first_tiny, last_tiny, first, last

    cdef void load(self, Py_ssize_t attribute, double least) noexcept nogil
    cdef bint open(self, Py_ssize_t start, Py_ssize_t stop) noexcept nogil
    cdef bint allows(self, Py_ssize_t item) noexcept nogil
    cdef Py_ssize_t count(self, double enough) noexcept nogil
    cdef inline long long _entry(self, Py_ssize_t item) noexcept nogil
    cdef inline Py_ssize_t _enough(self, Py_ssize_t item, Py_ssize_t end, Py_ssize_t step) noexcept nogil
    cdef inline Py_ssize_t _code(self, Py_ssize_t item) noexcept nogil
    cdef inline bint _distinct(self, Py_ssize_t item) noexcept nogil
    cdef bint _apart(self, Py_ssize_t item) noexcept nogil
    cdef inline Py_ssize_t _count_batch(self, Py_ssize_t start, Py_ssize_t stop) noexcept nogil
