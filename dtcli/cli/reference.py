"""The command reference, made from --help. `make docs` saves it as docs/commands.md."""

import click

from dtcli.cli.main import COMMANDS, main

INTRODUCTION = """\
# Commands

This page is the output of `--help`; `make docs` rewrites it.

- `-` is standard input for any data or model, and standard output after `-o`.
- Results go to standard output. Notes, and progress on a terminal, go to standard error.
- The exit code is 0 on success, 1 for bad input, 2 for bad usage and 130 after Ctrl-C. A closed pipe is
  silent, and a success.
- `NO_COLOR=1` turns colour off, and `FORCE_COLOR=1` keeps it in a pipe. In a pipe, tables fit `COLUMNS` (80).
- For shell completion, add `eval "$(_DTREE_COMPLETE=bash_source dtree)"` to `~/.bashrc`, or the same with
  `zsh_source` to `~/.zshrc`.
"""


def reference() -> str:
    root = click.Context(main, info_name="dtree", terminal_width=80, **main.context_settings)
    commands = filter(None, (main.get_command(root, name) for name in COMMANDS))
    contexts = [root, *(click.Context(c, root, name) for c, name in zip(commands, COMMANDS, strict=True))]
    sections = [f"## {ctx.command_path}\n\n```text\n{ctx.get_help()}\n```\n" for ctx in contexts]
    return "\n".join([INTRODUCTION, *sections])


if __name__ == "__main__":
    print(reference(), end="")
