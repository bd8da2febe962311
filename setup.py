"""Compiles the kernels. Where that fails the install goes on, and the same files run interpreted."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

SHARED = "dtcli._cython"  # Cython's support code, built once for all kernels
DIRECTIVES = {
    "boundscheck": False,
    "wraparound": False,
    "initializedcheck": False,
    "cdivision": True,
    "infer_types": True,
    "auto_pickle": False,
}
# A fused multiply-add rounds differently, and the model would then depend on the processor.
FLAGS = [] if sys.platform == "win32" else ["-O3", "-g0", "-ffp-contract=off"]


class BuildAllOrNone(build_ext):
    """Kernels call each other's C functions, so a compiled one can't run beside an interpreted one."""

    def run(self) -> None:
        self.parallel = os.cpu_count()
        try:
            super().run()
        except (BaseError, CCompilerError, OSError) as error:
            if os.environ.get("DTREE_MUST_COMPILE"):
                raise
            self.warn(f"the kernels will run interpreted: {error}")
            for extension in self.extensions:
                Path(self.get_ext_fullpath(extension.name)).unlink(missing_ok=True)
            self.extensions = []


def extension(name: str, source: str) -> Extension:
    return Extension(name, [source], extra_compile_args=FLAGS)


kernels = [
    extension(".".join(path.with_suffix("").parts), path.as_posix())
    for path in sorted(Path("dtcli").glob("*/kernels/[!_]*.py"))
]

setup(
    packages=[*find_packages(include=["dtcli*"]), "dtcli.samples"],
    package_dir={"dtcli.samples": "datasets"},
    package_data={"": ["*.pxd", "py.typed"], "dtcli.samples": ["*.arff", "*.csv", "*.md"]},
    cmdclass={"build_ext": BuildAllOrNone},
    ext_modules=cythonize(
        [*kernels, extension(SHARED, "dtcli/_cython.c")],
        shared_utility_qualified_name=SHARED,
        compiler_directives=DIRECTIVES,
        build_dir="build",
        quiet=True,
    ),
)
