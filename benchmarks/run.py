"""Times dtree beside its peers, and prints each Markdown table as soon as it is done.

The commands run, and the time that each suite took, go to standard error.
"""

import argparse
import os
import platform
import re
import shlex
import shutil
import sys
import time
from contextlib import closing
from pathlib import Path

import against
import boosting
import optimal
import options
import scale
import suites
from tools import INSTALLERS, Bench, output_of

SUITES = suites.SUITES | options.SUITES | boosting.SUITES | optimal.SUITES | scale.SUITES


def hardware() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    return f"{named[1] if named else platform.machine()}, {os.cpu_count()} cores, {memory:.0f} GiB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="DTREE_BENCH_WORK moves benchmarks/work.")
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(SUITES)} (all)")
    parser.add_argument("--tools", nargs="+", choices=INSTALLERS, default=list(INSTALLERS))
    parser.add_argument("--only", nargs="+", default=[], metavar="WORD", help="rows with any of these words")
    parser.add_argument("--scale", type=float, default=1, help="multiply the numbers of rows by this")
    parser.add_argument("--limit", type=float, default=300, help="seconds before a run is cut off (300)")
    parser.add_argument("--uci", type=Path, metavar="FOLDER", help="a folder of UCI data sets as ARFF")
    parser.add_argument("--against", metavar="DTREE", help="time only dtree, against this other executable")
    parser.add_argument(
        "--leave",
        type=int,
        metavar="MIB",
        help="in `memory`, also count the bytes read from disk while a ballast leaves just this much memory. "
        "It starves other programs",
    )
    asked = parser.parse_args()
    if asked.against and not shutil.which(asked.against):
        parser.error("--against takes the path of a dtree executable")
    offered, usual = (against.SUITES, against.USUAL) if asked.against else (SUITES, SUITES)
    if unknown := set(asked.suites) - set(offered):
        parser.error(f"no suite named {', '.join(unknown)}: choose from {', '.join(offered)}")
    if asked.leave is not None and (asked.leave < scale.BUDGET or "memory" not in (asked.suites or usual)):
        parser.error(f"--leave needs the suite memory, and at least {scale.BUDGET}")

    tools = ["dtree"] if asked.against else asked.tools
    bench = Bench(tools, asked.only, asked.scale, asked.limit, asked.uci, asked.against, asked.leave)
    with closing(bench):
        command = f'make bench ARGS="{shlex.join(sys.argv[1:])}"' if sys.argv[1:] else "make bench"
        print(f"`{command}` on {hardware()}, {platform.system()}, Python {platform.python_version()}.")
        print("; ".join(f"{tool} {bench.versions.get(tool, 'is missing')}" for tool in bench.tools) + ".")
        if asked.against:
            print(f"The other is `{asked.against}`: {output_of(asked.against, '--version')}.")
        for name in asked.suites or usual:
            start = time.perf_counter()
            offered[name](bench)
            print(f"{name} took {time.perf_counter() - start:.0f} s.", file=sys.stderr)


if __name__ == "__main__":
    main()
