"""Weka's options are words after one dash, which click would read as a letter with a value.

Unchecked, `-output-debug-info` would save the model to a file named `utput-debug-info`.
"""

import re

import click

_LETTER_AND_NUMBER = r"-[A-Za-z]-?[\d.]*"  # -M2, -C0.25, -o-

_EVALUATES = "Use it with dtree eval."
_PREDICTS = "dtree predict prints a prediction for each row."
_NO_EFFECT = "It changes no result in Weka, so leave it out."
ADVICE = {
    **dict.fromkeys(["-T", "-x", "-l", "-split-percentage", "--test", "--folds"], _EVALUATES),
    **dict.fromkeys(["-p", "-classifications", "-distribution"], _PREDICTS),
    **dict.fromkeys(["-i", "-k", "-v", "-num-decimal-places", "-batch-size"], _NO_EFFECT),
    **dict.fromkeys(["-output-debug-info", "-do-not-check-capabilities"], _NO_EFFECT),
    "-preserve-order": "Use dtree split --way order, and give the second file to dtree eval --test.",
    "-o": "Name the files to write after DATA, as in dtree split all.csv train.csv test.csv.",
}


def refuse_misread_words(ctx: click.Context, args: list[str]) -> None:
    """Raise a usage error for a single-dash word that the command doesn't have."""
    options = {
        spelling: option
        for option in ctx.command.get_params(ctx)
        if isinstance(option, click.Option)
        for spelling in option.opts + option.secondary_opts
    }
    flags = {spelling for spelling, option in options.items() if option.is_flag}
    words = iter(args)
    for word in words:
        if word == "--":
            return
        if word in options:
            value = "" if word in flags else next(words, "")
            # Weka's own -o takes no value, so on a lab sheet another option follows it.
            if isinstance(options[word].type, click.Path) and re.match(r"-.", value):
                raise click.UsageError(f"{word} needs a file name, but {value} looks like an option.", ctx)
        elif re.match(r"-[A-Za-z]", word):
            attached = word[:2] in options and re.fullmatch(_LETTER_AND_NUMBER, word)
            clustered = f"-{word[-1]}" in options and all(f"-{letter}" in flags for letter in word[1:-1])
            if not (attached or clustered):
                advice = f"Did you mean -{word}?" if f"-{word}" in options else ADVICE.get(word, "")
                raise click.UsageError(f"This command has no option {word}. {advice}".strip(), ctx)
