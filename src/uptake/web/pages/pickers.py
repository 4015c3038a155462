"""The choices of a framework-and-version form."""

from dataclasses import dataclass

from uptake.queries.framework.targets import Target, frameworks, releases
from uptake.queries.snapshot import Snapshot


@dataclass(frozen=True)
class Picker:
    """`frameworks` and `versions` are (value, label); versions are the chosen framework's."""

    target: Target | None
    frameworks: tuple[tuple[str, str], ...]
    versions: tuple[tuple[str, str], ...]

    @property
    def framework(self) -> str | None:
        return self.target.framework.short_name if self.target else None

    @property
    def version(self) -> str | None:
        return self.target.release.tag if self.target and self.target.release else None


def picker(snapshot: Snapshot, target: Target | None) -> Picker:
    known = releases(snapshot, target.framework.name) if target else []
    return Picker(
        target,
        tuple((each.short_name, each.title) for each in frameworks(snapshot).values()),
        tuple((each.tag, each.tag) for each in reversed(known)),
    )
