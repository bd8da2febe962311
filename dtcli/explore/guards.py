"""Who may talk to the server, and what a browser may do with its answers."""

import secrets

from flask import Response, abort, request

HOST = "127.0.0.1"
MOST_REQUEST_BYTES = 2**20

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": POLICY,
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """Lets in the page at `address`, and nothing else.

    The key begins the path, so each of the page's relative links carries it. A cookie would also go to every
    other port of this computer.
    """

    def __init__(self, port: int) -> None:
        self.key = secrets.token_hex(16)
        self.host = HOST if port == 80 else f"{HOST}:{port}"  # as a browser writes it
        self.origin = f"http://{self.host}"
        self.address = f"{self.origin}/{self.key}/"
        self._tickets: dict[str, str] = {}  # by path: the address that each leads to

    def single_use_address(self) -> str:
        """To start a browser with, since other users of the computer can read its command line."""
        path = f"/{secrets.token_hex(16)}"
        self._tickets[path] = self.address
        return self.origin + path

    def check(self) -> Response | None:
        """Host stops a site whose name has been pointed at this computer, and Origin any other site."""
        key, right_host = request.path.split("/")[1], request.headers.get("Host") == self.host
        if right_host and (address := self._tickets.pop(request.path, None)):
            return Response(status=303, headers={"Location": address})
        if not (right_host and secrets.compare_digest(key.encode(), self.key.encode())):
            abort(403, "Open the whole address that dtree explore printed. It is new on each run.")
        if request.headers.get("Origin", self.origin) != self.origin:
            abort(403, "Only dtree's own page may ask this.")
        return None


def restrict(response: Response) -> Response:
    response.headers.update(HEADERS)
    return response
