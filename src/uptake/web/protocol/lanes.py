"""Keep costly requests from taking the threads and database connections that pages need."""

from collections.abc import Awaitable, Callable
from functools import partial, wraps
from typing import ParamSpec, TypeVar

from anyio import CapacityLimiter, to_thread
from anyio.lowlevel import RunVar

P = ParamSpec("P")
T = TypeVar("T")


class Lane:
    """Runs `width` calls at a time. The others wait in order, with no thread and no connection."""

    def __init__(self, width: int) -> None:
        self._width = width
        self._limiters: RunVar[CapacityLimiter] = RunVar("lane")

    @property
    def limiter(self) -> CapacityLimiter:
        """That of the running event loop."""
        if self._limiters.get(None) is None:
            self._limiters.set(CapacityLimiter(self._width))
        return self._limiters.get()

    def __call__(self, handler: Callable[P, T]) -> Callable[P, Awaitable[T]]:
        @wraps(handler)
        async def in_turn(*arguments: P.args, **keywords: P.kwargs) -> T:
            call = partial(handler, *arguments, **keywords)
            return await to_thread.run_sync(call, limiter=self.limiter)

        return in_turn


# Python runs one thread at a time, so more would finish no sooner.
costly = Lane(2)
