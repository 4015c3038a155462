"""What the fake servers share."""

import socket
import threading
from functools import cache
from http.server import ThreadingHTTPServer


def dead_end():
    """An address that refuses connections. This process holds its port, so nobody else can."""
    return f"http://127.0.0.1:{_unanswered_socket().getsockname()[1]}"


@cache
def _unanswered_socket():
    held = socket.socket()
    held.bind(("127.0.0.1", 0))
    return held


class LoopbackServer:
    """Serves at `url` inside a `with` block. The handler finds it as `self.server.fake`."""

    def __init__(self, handler):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
        self._server.fake = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
