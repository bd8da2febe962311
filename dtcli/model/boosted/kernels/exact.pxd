cdef double exact_log(double number) noexcept nogil
