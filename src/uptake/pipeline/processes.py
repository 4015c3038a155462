"""Child processes."""

import multiprocessing
import os
import signal
import threading


def exit_with_parent() -> None:
    """Ends this process when the one that started it ends, even by `kill -9`."""
    parent = multiprocessing.parent_process()

    def wait() -> None:
        if parent is not None:
            parent.join()
            os._exit(1)

    # Ctrl-C reaches the whole group; the parent reports it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
