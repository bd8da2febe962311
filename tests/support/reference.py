"""The command reference, made from --help-all. `make docs` saves it as docs/commands.md."""

import re
from collections import Counter

import click

from dtcli.api.arguments import OWN
from dtcli.cli.group import COMMANDS, main
from dtcli.cli.help import write_options

INTRODUCTION = """\
# Commands

`dtree COMMAND --help` lists the options that most people need, and `--help-all` lists them all.
This page is the output of `--help-all`, with the [shared options](#shared-options) given once.
`make docs` rewrites it.
[Pipelines](pipelines.md) has what all commands share: `-`, exit codes, colour and completion.
"""


def reference():
    root = click.Context(main, info_name="dtree", terminal_width=80, **main.context_settings)
    contexts = [click.Context(main.get_command(root, name), root, name) for name in COMMANDS]
    shared = _shared_options(contexts)
    return "\n".join(
        [
            INTRODUCTION,
            _block("## dtree", root.get_help()),
            *(_command(ctx, shared) for ctx in contexts),
            "## Shared options\n",
            *(_section(root, heading, entries) for heading, entries in shared.items()),
        ]
    )


def _shared_options(contexts):
    """By heading, those that several commands take."""
    uses = Counter(
        (heading, entry)
        for ctx in contexts
        for heading, entries in ctx.command.sections(ctx).items()
        for entry in entries
    )
    shared = {}
    for (heading, entry), count in uses.items():
        if heading != OWN and count > 1:
            shared.setdefault(heading, []).append(entry)
    return shared


def _command(ctx, shared):
    own, links = {}, []
    for heading, entries in ctx.command.sections(ctx).items():
        section = shared.get(heading, [])
        if rest := [it for it in entries if it not in section and "--help" not in it[0]]:
            own[heading] = rest
        if taken := [it for it in section if it in entries]:
            links.append(_link(heading, taken, [it for it in section if it not in taken]))
    also = f"\nIt also takes: {'; '.join(links)}.\n" if links else ""
    return _block(f"## {ctx.command_path}", ctx.command.full_help(ctx, own)) + also


def _link(heading, taken, lacking):
    title = _title(heading)
    link = f"[{title}](#{title.lower().replace(' ', '-')})"
    if not lacking:
        return link
    word, entries = ("only", taken) if len(taken) <= len(lacking) else ("without", lacking)
    flags = [re.search(r"--[\w-]+|-\w+$", spellings)[0] for spellings, _ in entries]
    return f"{link} ({word} `{'`, `'.join(flags)}`)"


def _section(ctx, heading, entries):
    formatter = ctx.make_formatter()
    write_options(formatter, heading, entries)
    return _block(f"### {_title(heading)}", formatter.getvalue().rstrip())


def _title(heading):
    return heading.partition(" (")[0]


def _block(title, text):
    return f"{title}\n\n```text\n{text}\n```\n"


if __name__ == "__main__":
    print(reference(), end="")
