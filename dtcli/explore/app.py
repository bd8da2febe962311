"""The routes. Each parses its request, makes one call of the workbench, and returns the answer."""

import inspect
import io
from collections.abc import Callable, Collection
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

import orjson
from flask import Flask, Response, abort, request, send_file, send_from_directory
from werkzeug.exceptions import HTTPException

from dtcli.errors import DtreeError
from dtcli.explore.guards import MOST_REQUEST_BYTES, Guard, restrict
from dtcli.explore.parsing import revision_and_arguments
from dtcli.explore.turns import Turns
from dtcli.render import page

if TYPE_CHECKING:
    from dtcli import Workbench

STATIC = Path(__file__).parent / "static"
DRAWING = Path(page.__file__).parent / "drawing"
# Left to guess, Flask would ask Windows's registry, where .js is often plain text.
MEDIA_TYPES = {".css": "text/css", ".html": "text/html", ".js": "text/javascript"}


class SharedWorkbench:
    """One workbench for every tab. A request names the revision of the tree that its tab shows."""

    def __init__(self, workbench: "Workbench") -> None:
        self.workbench, self.revision = workbench, 0

    def state(self) -> dict[str, Any]:
        return self.workbench.state() | {"revision": self.revision}

    def call(self, name: str, revision: int | None, arguments: dict[str, Any]) -> Any:
        if revision not in (None, self.revision):
            abort(409, "The tree has changed, perhaps in another tab. Look at it again.")
        method = getattr(self.workbench, name)
        try:
            inspect.signature(method).bind(**arguments)
        except TypeError as error:
            abort(400, f"{name}: {error}.")
        return method(**arguments)

    def edit(self, name: str, revision: int, arguments: dict[str, Any]) -> dict[str, Any]:
        self.call(name, revision, arguments)
        self.revision += 1
        return self.state()


def make_app(workbench: "Workbench", guard: Guard, turns: Turns) -> Flask:
    app, shared, root = Flask(__name__, static_folder=None), SharedWorkbench(workbench), f"/{guard.key}"
    app.config["MAX_CONTENT_LENGTH"] = MOST_REQUEST_BYTES
    app.before_request(guard.check)
    app.after_request(restrict)
    app.register_error_handler(Exception, _refusal)

    def answer(work: Callable[[], Any]) -> Response:
        return _json(turns.call(work))

    @app.get(f"{root}/")
    def index() -> Response:
        return _file(STATIC, "index.html")

    @app.get(f"{root}/static/<path:name>")
    def static_file(name: str) -> Response:
        return _file(STATIC, name)

    @app.get(f"{root}/static/drawing/<path:name>")
    def drawing_file(name: str) -> Response:
        return _file(DRAWING, name)

    @app.get(f"{root}/api/state")
    def state() -> Response:
        return answer(shared.state)

    @app.post(f"{root}/api/edit/<name>")
    def edit(name: str) -> Response:
        _require(name, workbench.EDITS)
        revision, arguments = revision_and_arguments()
        return answer(lambda: shared.edit(name, revision, arguments))

    @app.post(f"{root}/api/ask/<name>")
    def ask(name: str) -> Response:
        _require(name, workbench.ASKS)
        revision, arguments = revision_and_arguments()
        return answer(lambda: shared.call(name, revision, arguments))

    @app.get(f"{root}/api/save/<kind>")
    def save(kind: str) -> Response:
        _require(kind, workbench.DOWNLOADS)
        revision = request.args.get("revision", type=int)
        file = turns.call(lambda: shared.call("download", revision, {"kind": kind}))
        content = io.BytesIO(file.content)
        return send_file(content, file.media_type, as_attachment=True, download_name=file.name)

    return app


def _require(name: str, offered: Collection[str]) -> None:
    if name not in offered:
        abort(404, "There is nothing at this address.")


def _file(folder: Path, name: str) -> Response:
    suffix = PurePosixPath(name).suffix
    _require(suffix, MEDIA_TYPES)
    return send_from_directory(folder, name, mimetype=MEDIA_TYPES[suffix])


def _json(value: Any, status: int = 200) -> Response:
    return Response(orjson.dumps(value), status, mimetype="application/json")


def _refusal(error: Exception) -> Response:
    match error:
        case HTTPException():
            return _json({"error": error.description}, error.code or 400)
        case DtreeError():
            return _json({"error": str(error)}, 400)
        case MemoryError():
            return _json({"error": "Out of memory. Try a smaller step, or fewer rows."}, 500)
        case _:
            return _json({"error": f"dtree failed at this request ({type(error).__name__}: {error})."}, 500)
