"""The site on a loopback port, in a thread of the test."""

import socket
import threading
from contextlib import contextmanager

import uvicorn

from uptake.web.app import create_app


def live_site(engine, **options):
    return serving(create_app(engine, **options))


@contextmanager
def serving(app):
    """Yields its address. The socket listens from the start, so early requests wait."""
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread.start()
        try:
            yield address
        finally:
            server.should_exit = True
            thread.join()
