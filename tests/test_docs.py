"""The manual's examples print what they show, and can be typed in PowerShell, cmd and bash alike."""

import io
import re
import shlex
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout, suppress
from pathlib import Path

import pytest
from support.manual import File, anchors, commands, is_portable, links, matches, prose, steps
from support.reference import reference

from dtcli.cli.group import main

ROOT = Path(__file__).parent.parent
PAGES = {
    page.relative_to(ROOT).as_posix(): page.read_text("utf-8")
    for pattern in ["README*.md", "docs/*.md", "datasets/*.md"]
    for page in sorted(ROOT.glob(pattern))
}
ABOUT_SHELLS = "docs/pipelines.md"


def marked(page):
    starts_cluster = re.search(r"^\$ .*--cluster", PAGES[page], re.M)
    return pytest.param(page, marks=[pytest.mark.cluster] if starts_cluster else [])


def run(command, request):
    """What a terminal would show. Where it can, dtree runs in this process, which is much quicker."""
    if not is_portable(command):  # only these need bash, and so are skipped on Windows
        return request.getfixturevalue("shell")(command, stderr=subprocess.STDOUT).stdout
    program, *arguments = shlex.split(command)
    if program == "dtree":
        screen = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)  # one, to keep notes in place
        with redirect_stdout(screen), redirect_stderr(screen), suppress(SystemExit):
            main(arguments, program)
        return screen.buffer.getvalue().decode()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run([sys.executable, *arguments], encoding="utf-8", timeout=120, **pipes).stdout


@pytest.mark.parametrize("page", [marked(page) for page in PAGES if "```console" in PAGES[page]])
def test_examples_print_what_they_show(request, tmp_path, monkeypatch, page):
    monkeypatch.chdir(tmp_path)
    wrong = []
    for step in steps(PAGES[page]):
        if isinstance(step, File):
            assert f"`{step.name}`" in prose(PAGES[page]), "Readers don't see a block's title."
            Path(step.name).write_text(step.text, "utf-8")
        elif not matches(step.shown, printed := run(step.command, request)):
            wrong.append(f"$ {step.command}\n{printed}")
    if wrong:
        pytest.fail("\n".join(wrong), pytrace=False)


@pytest.mark.parametrize("page", [page for page in PAGES if page != ABOUT_SHELLS])
def test_commands_can_be_typed_in_any_shell(page):
    if wrong := [command for command in commands(PAGES[page]) if not is_portable(command)]:
        pytest.fail("\n".join(wrong), pytrace=False)


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_a_file_and_its_heading(page):
    for file, heading in links(PAGES[page]):
        target = (ROOT / page).parent / file if file else ROOT / page
        assert target.exists()
        assert not heading or heading in anchors(target.read_text("utf-8"))


def test_the_chinese_quick_start_shows_todays_picture(dtree, datasets):
    dtree("train", datasets / "watermelon.csv", "--algorithm", "id3", "-o", "id3.json")
    dtree("show", "id3.json", "--details", "-o", "melons.svg")

    saved = (ROOT / "docs/melons.svg").read_text("utf-8")
    assert saved == Path("melons.svg").read_text("utf-8"), "Save it again, as README.zh.md does."


def test_the_readme_lists_every_page():
    listed = {file for file, _ in links(PAGES["README.md"])}
    assert set(PAGES) - listed <= {"README.md"}


def test_what_one_shell_would_misread_is_not_portable():
    assert is_portable('dtree train 瓜.csv -C 0.25 --ignore "a,b" --at "x<=1" --cost a:b=5 -o -')
    for words in [
        "> a",
        "| head",
        "a,b",
        "'a'",
        '""',
        '"$a"',
        "x<=1",
        "{a}",
        "@a",
        "-C0.25",
        "\\\n-U",
        "# a",
    ]:
        assert not is_portable(f"dtree train {words}")


def test_only_an_ellipsis_skips_text():
    assert matches("a\n...\nd\n", "a\nb\nc\nd\n")
    assert matches("a ...\n", "a b\n")
    assert not matches("a ...\n", "a b\nc\n")
    assert not matches("a\nd\n", "a\nb\nd\n")
    assert not matches("", "a\n")


def test_the_command_reference_is_current():
    assert (ROOT / "docs/commands.md").read_text("utf-8") == reference(), "Run make docs."


def test_each_method_is_given_with_options_that_work(dtree, datasets):
    rows = re.findall(r"^\|.*?\|(.*?)\|", (ROOT / "docs/methods.md").read_text("utf-8"), re.M)
    options = [text.split() for row in rows for text in re.findall("`(--.*?)`", row)]
    known = dtree("train", "--help-all").stdout.replace(",", " ").split()

    assert options and {words[0] for words in options} <= set(known)
    for words in options:
        if len(words) > 1:
            dtree("train", datasets / "weather.nominal.arff", "--ignore", "1,2", *words)
