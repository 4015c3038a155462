"""Checks that each write of this thread or task must pass before it is committed."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

WriteGuard = Callable[[], None]
_guards: ContextVar[tuple[WriteGuard, ...]] = ContextVar("write_guards", default=())


def guarded_by(guard: WriteGuard) -> AbstractContextManager[None]:
    """`guard` raises to refuse a write."""
    return _using((*_guards.get(), guard))


def unguarded() -> AbstractContextManager[None]:
    """For what is true whoever writes it, such as that a sync has failed."""
    return _using(())


def pass_guards() -> None:
    for guard in _guards.get():
        guard()


@contextmanager
def _using(guards: tuple[WriteGuard, ...]) -> Iterator[None]:
    token = _guards.set(guards)
    try:
        yield
    finally:
        _guards.reset(token)
