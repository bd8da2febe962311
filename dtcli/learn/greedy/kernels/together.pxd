cimport cython

from dtcli.learn.greedy.kernels.chooser cimport Chooser
from dtcli.learn.greedy.kernels.grower cimport Grower
from dtcli.learn.greedy.kernels.list_splitter cimport ListSplitter

@cython.final
cdef class Together:
    cdef Grower grower
    cdef object plan, waiting
    cdef Py_ssize_t threads
    cdef bint may_split
