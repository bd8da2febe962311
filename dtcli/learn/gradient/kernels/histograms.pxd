cdef void count_rows(
    const unsigned char[:, ::1] codes,
    const int[::1] starts,
    const int[::1] columns,
    Py_ssize_t width,
    const int[::1] rows,
    Py_ssize_t first,
    Py_ssize_t last,
    const long long[::1] pairs,
    long long[::1] histogram,
) noexcept nogil

cdef void pour(long long[::1] source, long long[::1] histogram) noexcept nogil

cdef void drain(
    long long[::1] source,
    Py_ssize_t start,
    Py_ssize_t size,
    const int[:, ::1] digits,
    Py_ssize_t first,
    Py_ssize_t last,
    long long[:, ::1] histograms,
    Py_ssize_t leaf,
) noexcept nogil

cdef void subtract(
    long long[:, ::1] histograms,
    Py_ssize_t whole,
    Py_ssize_t part,
    const int[::1] starts,
    const int[::1] columns,
    bint swap,
) noexcept nogil
