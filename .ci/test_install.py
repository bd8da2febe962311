"""Installs dtree in each way that users do, outside the checkout. Slow: `make check-install` runs it.

The real kernels are built once, the hardest way: from the sdist, with no compiler. The other ways differ
only in machinery, so two tiny kernels stand in for them there.
"""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace
from zipfile import ZipFile

import lief
import pytest

CHECKOUT = Path(__file__).resolve().parent.parent
HERE = Path(sys.executable).parent  # the checkout's own environment, with compiled kernels
PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())
PIP = [sys.executable, "-m", "pip"]
NO_COMPILER = {"CC": "no-such-cc"}

# Every install must save the same bytes for these: a sample, and the options of `train`.
SAME_MODELS = [
    "weather",
    "weather.nominal --prune none",
    "iris --midpoints --no-mdl-correction",
    "labor",
    "labor --prune rep",
    "vote --min-leaf 1 --confidence 0.1",
    "credit-g",
    "credit-g --binary --no-raising",
    "contact-lenses --algorithm id3 --criterion error --prune pep",
    "iris --algorithm id3 --numeric-splits intervals --prune mdl",
    "iris --algorithm cart --class petalwidth",
    "labor --algorithm cart",
    "labor --algorithm id3 --missing branch --chi-squared 0.1 --attribute-cost pension=4",
    "labor --missing fill --class-weight bad=3 --prune entropy",
    "credit-g --algorithm cart --class purpose --max-depth 3 --alpha 0.005",
    "credit-g --algorithm c50 --max-depth 3",
    "iris --algorithm oc1",
    "vote --rules --winnow",
    "labor --forest 3",
    "iris --boost 3",
]
TRAIN_ALL = """
import sys
from dtcli.cli.group import main

for number, case in enumerate(sys.argv[1:]):
    sample, *options = case.split()
    main(["datasets", sample, "-o", f"{number}.arff"], standalone_mode=False)
    main(["train", f"{number}.arff", *options, "-q", "-o", f"{number}.json"], standalone_mode=False)
"""


def run(*command, cwd, **variables):
    ambient = {name: value for name, value in os.environ.items() if not name.startswith(("DTREE_", "MAKE"))}
    return subprocess.run(list(map(str, command)), cwd=cwd, env=ambient | variables, capture_output=True)


def succeed(*command, cwd, **variables):
    done = run(*command, cwd=cwd, **variables)
    assert done.returncode == 0, (done.stdout + done.stderr).decode()[-3000:]
    return done.stdout


def copy_checkout(copy):
    """The checkout as it stands, without anything that was built in it."""
    listed = succeed("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=CHECKOUT)
    for name in listed.decode().split("\0"):
        if (CHECKOUT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, copy / name)
    return copy


def new_environment(folder, *packages, **variables):
    succeed(sys.executable, "-m", "venv", "--without-pip", folder, cwd=folder.parent)
    succeed(*PIP, "--python", folder, "install", "--no-compile", *packages, cwd=folder, **variables)
    return folder / "bin"


def models(programs, folder):
    succeed(programs / "python", "-c", TRAIN_ALL, *SAME_MODELS, cwd=folder)
    return {case: (folder / f"{number}.json").read_bytes() for number, case in enumerate(SAME_MODELS)}


def scripts(programs, folder):
    """The files that the pages are made of."""
    found = succeed(programs / "python", "-c", "import dtcli; print(dtcli.__path__[0])", cwd=folder)
    package = Path(found.decode().strip())
    return {it.relative_to(package) for it in package.rglob("*") if it.suffix in (".css", ".html", ".js")}


@pytest.fixture(scope="session")
def assert_works(tmp_path_factory):
    expected = models(HERE, tmp_path_factory.mktemp("expected"))

    def check(programs, kernels):
        folder = tmp_path_factory.mktemp("work")

        def dtree(line):
            return succeed(programs / "dtree", *line.split(), cwd=folder)

        assert f"{kernels} kernels".encode() in dtree("--version")
        assert succeed(programs / "python", "-m", "dtcli", "--version", cwd=folder) == dtree("--version")
        assert models(programs, folder) == expected
        for name in "weather.xlsx", "weather.parquet":
            dtree(f"convert 0.arff {name}")
            assert b"outlook" in dtree(f"train {name}")
        assert b"<script" in dtree("show 0.json --format html")
        assert scripts(programs, folder) == scripts(HERE, folder)
        assert b"held out" in dtree("plot learning 0.arff")
        assert b"PNG" in dtree("plot impurity --format png -o -")

    return check


@pytest.fixture
def source(tmp_path):
    return copy_checkout(tmp_path / "source")


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    """What pip builds from the sdist on a machine with no compiler."""
    source = copy_checkout(tmp_path_factory.mktemp("sdist"))
    succeed(sys.executable, "-m", "build", "--sdist", "--no-isolation", cwd=source, DTREE_NO_COMPILE="1")
    folder = source / "dist"
    succeed(*PIP, "wheel", "--no-deps", "--no-cache-dir", *folder.iterdir(), cwd=folder, **NO_COMPILER)
    return next(folder.glob("*.whl"))


def test_without_a_compiler_the_install_is_compiled(wheel, tmp_path, assert_works):
    assert_works(new_environment(tmp_path / "user", wheel), "compiled")


def test_the_wheel_holds_the_whole_package_and_nothing_else(wheel):
    listed = succeed("git", "ls-files", "dtcli", "datasets", cwd=CHECKOUT).decode().split()
    packed = [name for name in ZipFile(wheel).namelist() if not (".dist-info/" in name or ".so" in name)]

    assert set(packed) == {name.replace("datasets/", "dtcli/samples/") for name in listed}


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="the oldest libraries predate this Python")
def test_the_oldest_declared_libraries_work(wheel, tmp_path, assert_works):
    oldest = [bound.replace(">=", "==") for bound in PROJECT["project"]["dependencies"]]

    assert_works(new_environment(tmp_path / "user", wheel, *oldest), "compiled")


def test_make_demo_installs_only_the_product_which_also_runs_interpreted(source, assert_works):
    demo = ["make", "demo", f"PYTHON={sys.executable}"]

    assert b"outlook" in succeed(*demo, cwd=source, DTREE_NO_COMPILE="1", PIP_COMPILE="0")
    assert not (source / ".venv/bin/pytest").exists()
    assert_works(source / ".venv/bin", "interpreted")


MAKE_BUILD = ["make", "build", f"BIN={HERE}"]
ANSWER = [sys.executable, "-c", "from dtcli.model.kernels.caller import answer; print(answer())"]
CALLEE = """
def half(x):
    return x / 2
"""
CALLER = """
import cython

if cython.compiled:
    from cython.cimports.dtcli.model.kernels.callee import half

def answer():
    return half(5)
"""


def use_tiny_kernels(source):
    for path in source.glob("dtcli/**/kernels/[!_]*"):
        path.unlink()
    folder = source / "dtcli/model/kernels"
    (folder / "callee.py").write_text(CALLEE)
    (folder / "callee.pxd").write_text("cdef double half(double x)\n")
    (folder / "caller.py").write_text(CALLER)
    return folder


def test_a_git_url_installs_with_the_machines_compiler_and_no_zig(source, tmp_path):
    use_tiny_kernels(source)
    git = ["git", "-c", "user.name=dtree", "-c", "user.email=dtree@example.invalid"]
    for step in ["init"], ["add", "."], ["commit", "-m", "Snapshot"]:
        succeed(*git, *step, cwd=source)

    done = run(*PIP, "install", "-v", "--no-deps", "-t", "user", f"git+{source.as_uri()}", cwd=tmp_path)

    assert (done.returncode, b"ziglang" in done.stdout + done.stderr) == (0, False)
    assert float(succeed(*ANSWER, cwd=tmp_path / "user")) == 2.5


def test_an_editable_install_needs_no_compiler(source, tmp_path):
    use_tiny_kernels(source)

    new_environment(tmp_path / "user", "--no-deps", "--editable", source, **NO_COMPILER)

    assert float(succeed(*ANSWER, cwd=source)) == 2.5


@pytest.mark.parametrize("has_tools", [False, True])
def test_apples_compiler_is_run_only_where_its_tools_are_installed(monkeypatch, tmp_path, has_tools):
    monkeypatch.syspath_prepend(CHECKOUT)
    from building import compilers

    (tmp_path / "usr/bin").mkdir(parents=True)
    xcode_select = subprocess.CompletedProcess([], 0 if has_tools else 2, f"{tmp_path}\n")
    monkeypatch.setattr(compilers, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(compilers, "shutil", SimpleNamespace(which=lambda name: f"/usr/bin/{name}"))
    monkeypatch.setattr(compilers, "subprocess", SimpleNamespace(run=lambda *_, **__: xcode_select))

    assert compilers.compiler_works() == has_tools  # this machine's compiler works, if it is tried


def test_with_neither_a_compiler_nor_zig_the_install_goes_on(source, tmp_path):
    """The index is a folder that holds only the oldest declared build tools."""
    use_tiny_kernels(source)
    oldest = [bound.replace(">=", "==") for bound in PROJECT["build-system"]["requires"]]
    succeed(*PIP, "download", "--dest", "index", *oldest, cwd=tmp_path)
    offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(tmp_path / "index")}

    succeed(*PIP, "install", "--no-deps", "-t", "user", source, cwd=tmp_path, **offline, **NO_COMPILER)

    assert (tmp_path / "user/dtcli/model/kernels/caller.py").exists()
    assert not list(tmp_path.glob("user/**/*.so"))


@pytest.fixture(scope="session")
def wheels(tmp_path_factory):
    """The folder that `make wheels` fills. Windows is left out: its real wheel is run under Wine."""
    source = copy_checkout(tmp_path_factory.mktemp("wheels"))
    use_tiny_kernels(source)
    platforms = "linux-x86_64 linux-aarch64 macos-arm64 macos-x86_64"
    succeed("make", "wheels", f"PYTHON={sys.executable}", f"ARGS={platforms}", cwd=source)
    return source / "dist"


def binaries(wheels, tag):
    with ZipFile(*wheels.glob(f"dtcli-*-cp311-abi3-{tag}.whl")) as wheel:
        names = [name for name in wheel.namelist() if name.endswith(".so")]
        assert len(names) >= 3
        return [lief.parse(wheel.extract(name, wheels / tag)) for name in names]


@pytest.mark.parametrize(("machine", "name"), [("x86_64", "X86_64"), ("aarch64", "AARCH64")])
def test_a_linux_wheel_needs_no_more_than_its_tag_says(wheels, machine, name):
    for binary in binaries(wheels, f"manylinux_2_17_{machine}"):
        needs = [
            it.name
            for library in binary.symbols_version_requirement
            for it in library.get_auxiliary_symbols()
        ]

        assert binary.header.machine_type.name == name
        assert set(binary.libraries) <= {"libc.so.6", "libm.so.6", "libpthread.so.0"}
        assert all(int(version.split(".")[1]) <= 17 for version in needs)


@pytest.mark.parametrize("machine", ["arm64", "x86_64"])
def test_a_macos_wheel_needs_no_more_than_its_tag_says(wheels, machine):
    for binary in binaries(wheels, f"macosx_11_0_{machine}"):
        assert binary.header.cpu_type.name == machine.upper()
        assert [library.name for library in binary.libraries if "libSystem" in library.name]
        assert tuple(binary.build_version.minos) == (11, 0, 0)
        assert binary.has_code_signature or machine == "x86_64"  # Apple's processors load nothing unsigned


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """A checkout with tiny kernels, after `make build`."""
    source = copy_checkout(tmp_path_factory.mktemp("built"))
    use_tiny_kernels(source)
    (source / ".venv").mkdir()
    (source / ".venv/installed").touch()
    succeed(*MAKE_BUILD, cwd=source)
    return source


@pytest.fixture
def kernels(source, built):
    """Turns `source` into a copy of that checkout, and gives the folder of its kernels."""
    shutil.rmtree(source)
    return shutil.copytree(built, source) / "dtcli/model/kernels"


def test_a_changed_pxd_rebuilds_the_kernels_that_use_it(source, kernels):
    assert float(succeed(*ANSWER, cwd=source)) == 2.5

    (kernels / "callee.pxd").write_text("cdef int half(int x)\n")
    succeed(*MAKE_BUILD, cwd=source)

    assert float(succeed(*ANSWER, cwd=source)) == 2


@pytest.mark.parametrize("fault", ["cdef unknown_type x", 'cdef extern from "absent.h":\n    int x'])
def test_a_kernel_that_fails_to_compile_stops_the_build_and_leaves_nothing_stale(source, kernels, fault):
    (kernels / "callee.pxd").write_text(f"{fault}\ncdef double half(double x)\n")

    assert run(*MAKE_BUILD, cwd=source).returncode
    assert run(*MAKE_BUILD, cwd=source).returncode
    assert not list(source.glob("dtcli/**/*.so"))


def test_must_compile_refuses_to_fall_back(source, kernels):
    succeed("make", "clean", cwd=source)

    assert run(*MAKE_BUILD, cwd=source, CC="false", DTREE_MUST_COMPILE="1").returncode
