"""`python ballast.py MIB` holds all the available memory but MIB, until its input ends."""

import mmap
import sys
from pathlib import Path

import psutil

if __name__ == "__main__":
    Path("/proc/self/oom_score_adj").write_text("1000")  # if memory runs out, this process is the one to go
    size = max(psutil.virtual_memory().available - (int(sys.argv[1]) << 20), mmap.PAGESIZE)
    with mmap.mmap(-1, size, mmap.MAP_PRIVATE | mmap.MAP_POPULATE):
        print(f"The ballast holds {size >> 20:,} MiB.", flush=True)
        sys.stdin.read()
