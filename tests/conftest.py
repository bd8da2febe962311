import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest
from click.testing import CliRunner
from support.drawing import require

from dtcli.cli.group import main

ROOT = Path(__file__).parent.parent
OFFLINE = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"
)


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    """80 columns, UTF-8, no forced colour, and this environment's dtree first on the path."""
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("PYTHONIOENCODING", "utf-8")
    for name in "FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE":
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def datasets():
    return ROOT / "datasets"


@pytest.fixture
def dtree(tmp_path, monkeypatch):
    """Runs a command in this process, inside `tmp_path`, and checks its exit code."""
    monkeypatch.chdir(tmp_path)

    def run(*args, input=None, code=0, charset="utf-8"):
        result = CliRunner(charset).invoke(main, list(map(str, args)), input=input, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    return run


@pytest.fixture
def posix():
    """For a test that needs signals, pseudo-terminals, symbolic links or /dev."""
    if os.name != "posix":
        pytest.skip("needs Linux or macOS")


@pytest.fixture
def shell(tmp_path):
    """Runs a line of bash inside `tmp_path`, with real processes and pipes."""

    def run(line, **options):
        if os.name != "posix":
            pytest.skip("needs bash")
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "input": "", **options}
        return subprocess.run(["bash", "-c", line], cwd=tmp_path, encoding="utf-8", timeout=120, **options)

    return run


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    path = require(shutil.which("chromium") or shutil.which("chromium-browser"), "chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[*OFFLINE.split(), "--disable-sync"])
