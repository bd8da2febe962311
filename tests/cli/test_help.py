"""What the help pages hold, and the wording that all commands share."""

import re
import shlex

import click
import pytest
from click.testing import CliRunner
from support.manual import is_portable

from dtcli.api.arguments import learning_options
from dtcli.cli.group import COMMANDS, main

SCREEN = 40  # lines


def page(*words):
    """As in a terminal of 80 columns, where click leaves two free."""
    return CliRunner().invoke(main, words, terminal_width=78, catch_exceptions=False).stdout


def examples(text):
    return re.findall(r"^    (dtree .*)", text, re.M)


@pytest.mark.parametrize("words", [[], *([name] for name in COMMANDS)], ids=" ".join)
def test_help_fits_a_screen(words):
    lines = page(*words, "--help").splitlines()

    assert len(lines) <= SCREEN
    assert max(map(len, lines + page(*words, "--help-all").splitlines())) < 80


@pytest.mark.parametrize("name", COMMANDS)
def test_help_that_leaves_something_out_ends_with_the_way_to_it(name):
    short, full = page(name, "--help"), page(name, "--help-all")

    assert short == full or short.endswith(f"dtree {name} --help-all\n")
    assert 2 <= len(examples(short)) <= 3


@pytest.mark.parametrize("name", COMMANDS)
def test_examples_use_real_options_and_suit_every_shell(name):
    for example in examples(page(name, "--help-all")):
        _, command, *words = shlex.split(example)

        assert command == name and is_portable(example)
        main.get_command(None, name).make_context(name, words)


def test_commands_are_listed_by_task():
    listed = re.search(r"^Study and teach:\n((?:  .*\n)+)", page("--help"), re.M)[1]

    assert re.findall(r"^  (\w+)", listed, re.M) == ["explain", "explore", "exercise", "check"]


def test_train_describes_every_algorithm():
    described = re.findall(r"^    (\w+)  ", page("train", "--help"), re.M)

    assert {*described, "j48"} == {*learning_options()["algorithm"].type.choices}


def test_the_list_of_commands_has_the_first_line_of_each_ones_help():
    assert {name: main.get_command(None, name).help.splitlines()[0] for name in COMMANDS} == COMMANDS


@pytest.mark.parametrize("name", COMMANDS)
def test_the_full_help_lists_every_option_once_with_its_choices(dtree, name):
    listed = dtree(name, "--help-all").stdout.split("Options:\n")[1]
    entries = [" ".join(entry.split()) for entry in re.split(r"^  (?=-)", listed, flags=re.M)[1:]]
    command = main.get_command(None, name)
    options = [it for it in command.get_params(click.Context(command)) if isinstance(it, click.Option)]

    assert len(entries) == sum(not it.hidden for it in options)
    for option in options:
        assert option.hidden or all(flag in listed for flag in option.opts + option.secondary_opts)
        if isinstance(option.type, click.Choice) and option.name not in ("flag_decimal", "flag_method"):
            assert all(choice in option.help for choice in option.type.choices), option.name


def test_an_unknown_encoding_is_refused(dtree, datasets):
    assert (
        "is unknown" in dtree("describe", datasets / "weather.arff", "--encoding", "klingon", code=2).stderr
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("eval d.csv -x 1", "--folds must be 2 or more, not 1."),
        ("compare d.csv --repeats 0", "--repeats must be 1 or more, not 0."),
        ("train d.csv --depth -1", "--depth must be 0 or more, not -1."),
        ("train d.csv --max-depth -1", "--max-depth must be 0 or more, not -1."),
        ("train d.csv --jobs 0", "--jobs must be 1 or more, not 0."),
        ("describe d.csv --skip -1", "--skip must be 0 or more, not -1."),
    ],
)
def test_a_number_out_of_range_is_refused_in_one_line(dtree, line, message):
    assert dtree(*line.split(), code=2).stderr == f"Error: {message}\n"


@pytest.mark.parametrize("words", [[], ["train"], ["compare"]])
def test_the_help_command_prints_what_the_help_option_does(dtree, words):
    assert dtree("help", *words).stdout == dtree(*words, "--help").stdout


def test_the_help_command_gives_the_full_help_on_request(dtree):
    assert dtree("help", "train", "--help-all").stdout == dtree("train", "--help-all").stdout


def test_help_for_a_mistyped_command_names_the_likely_one(dtree):
    assert "Did you mean dtree train?" in dtree("help", "trian", code=2).stderr


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("--min-lef", "--min-leaf"), ("--max_depth", "--max-depth"), ("--conf", "--confidence")],
)
def test_a_slip_in_an_option_gets_a_suggestion(dtree, typed, meant):
    suggested = dtree("train", "d.csv", typed, code=2).stderr.partition("Did you mean")[2]

    assert re.findall(r"--[\w-]+", suggested) == [meant]


@pytest.mark.parametrize("typed", ["--foo", "--verbose", "--test", "--color"])
def test_an_option_like_no_other_gets_no_suggestion(dtree, typed):
    assert dtree("train", "d.csv", typed, code=2).stderr.count("--") == 2  # itself, and --help


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        ("train d.csv --folds 5", "dtree eval"),
        ("train d.csv --test new.csv", "dtree eval"),
        ("eval d.csv new.csv", "--test"),
        ("report d.csv new.csv", "--test"),
        ("compare d.csv --with id3", '--with "--algorithm id3"'),
    ],
)
def test_a_natural_first_guess_is_told_what_to_type(dtree, line, remedy):
    assert remedy in dtree(*line.split(), code=2).stderr


def test_eval_takes_a_model_before_the_data_as_other_commands_do(dtree, datasets):
    dtree("train", data := datasets / "weather.arff", "-o", "m.json")

    assert dtree("eval", "m.json", data).stdout == dtree("eval", data, "--model", "m.json").stdout
