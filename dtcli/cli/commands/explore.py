import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

import dtcli
from dtcli.api.arguments import WORKBENCH
from dtcli.cli.command import Command, data_argument, every, one_of
from dtcli.cli.console import tell
from dtcli.cli.progress import progress

COMMON = "--bare --model --split --test --all-rows --class --algorithm --positive --no-browser"
MORE = """
    \b
    More examples:
      dtree explore training.csv --test new.csv
"""


@click.command("explore", cls=Command, own=WORKBENCH, learns=every, common=COMMON, more=MORE)
@data_argument
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="N",
    help="Listen on this port of 127.0.0.1.  [default: a free one]",
)
@click.option("--no-browser", is_flag=True, help="Print the page's address, and don't open it.")
def command(data: Path | None, weka_data: Path | None, port: int, no_browser: bool, **options: Any) -> None:
    """Grow and prune a tree by hand, in a browser.

    Opens a page with the tree that train would learn, a saved or written tree, or the root alone. Its figures
    follow each change. The page is served to this computer alone, until you press Ctrl-C. No file is
    written: to keep the tree, save it from the page.

    \b
    Examples:
      dtree explore weather.arff --bare --algorithm id3
      dtree explore credit-g.arff --positive bad
      dtree explore loans.csv --model loans.json
    """
    from dtcli.explore.server import Server, listen

    data = one_of(data, weka_data)
    with listen(port) as listener:  # first, so that a port in use is refused before the work
        with progress():
            workbench = dtcli.Workbench(data, **options)
        with suppress(KeyboardInterrupt), Server(workbench, listener) as server:
            click.echo(server.address)
            tell("Open this address in a browser. Save your tree there, then press Ctrl-C here to end.")
            if not no_browser:  # on a thread, since some ways to open one wait for it to close
                address = server.single_use_address()
                threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
            server.run()
