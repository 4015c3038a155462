"""Let a command clean up when it is told to stop."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def unwinding_on_signals() -> Iterator[None]:
    """SIGTERM and SIGHUP leave the block as Ctrl-C does. One that `nohup` ignores stays so."""
    fatal = [e for e in (signal.SIGTERM, signal.SIGHUP) if signal.getsignal(e) is signal.SIG_DFL]
    for fatal_signal in fatal:
        signal.signal(fatal_signal, lambda number, _frame: sys.exit(128 + number))
    try:
        yield
    finally:
        for fatal_signal in fatal:
            signal.signal(fatal_signal, signal.SIG_DFL)
