"""Time out only the requests that hang, so that a busy machine fails no other."""

import threading

from requests import ReadTimeout
from requests.adapters import HTTPAdapter

from tests.support.programs import eventually


def hasten_hanging_requests(monkeypatch, github):
    send = HTTPAdapter.send

    def impatient(adapter, request, *, timeout, **options):
        assert timeout, "The client would wait for ever."
        index = len(github.requests)
        timeout = (timeout, 0.05) if index in github.hanging else timeout
        try:
            return send(adapter, request, timeout=timeout, **options)
        except ReadTimeout:
            eventually(lambda: len(github.requests) > index)
            raise

    monkeypatch.setattr(HTTPAdapter, "send", impatient)


def hold_timers_until(monkeypatch, event):
    """Git is not given up on before it has reached the server."""

    class LateTimer(threading.Timer):
        def run(self):
            event.wait(60)
            super().run()

    monkeypatch.setattr(threading, "Timer", LateTimer)
