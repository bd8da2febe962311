cimport cython

@cython.final
cdef class JavaRandom:
    cdef unsigned long long state

    cdef void mix(self, long long number) noexcept nogil
    cdef long long next_31_bits(self) noexcept nogil
    cpdef long long below(self, long long bound) noexcept nogil
