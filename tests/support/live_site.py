"""The site on a loopback port, in a thread of the test."""

import socket
import threading
from contextlib import contextmanager

import httpx
import uvicorn
from jinja2 import MemcachedBytecodeCache

from uptake.web.app import create_app


class _Memory(dict):
    set = dict.__setitem__


# Compiling the templates takes longer than the rest of most tests.
_COMPILED = MemcachedBytecodeCache(_Memory(), ignore_memcache_errors=False)


def live_site(engine, **options):
    app = create_app(engine, **options)
    app.state.templates.bytecode_cache = _COMPILED
    return serving(app)


@contextmanager
def visiting(engine, **options):
    """Yields a client of the site."""
    # On a busy machine the first chart takes longer than httpx's own 5 seconds.
    with (
        live_site(engine, **options) as address,
        httpx.Client(base_url=address, timeout=60) as client,
    ):
        yield client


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
