"""Questions that cannot be answered as they were put."""

from collections.abc import Iterable

from uptake.domain.errors import InputError


class NotFoundError(InputError):
    """`suggestions` are values that would have been accepted."""

    code = "not-found"

    def __init__(self, message: str, suggestions: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.suggestions = list(suggestions)


class UnknownFrameworkError(NotFoundError):
    code = "unknown-framework"


class UnknownVersionError(NotFoundError):
    """Its suggestions are `framework@release`, the nearest to the version asked for."""

    code = "unknown-version"


class MethodMovedError(NotFoundError):
    """The slug was merged or renamed."""

    def __init__(self, old: str, slug: str) -> None:
        super().__init__(f"{old} is now {slug}.", [slug])
        self.slug = slug
