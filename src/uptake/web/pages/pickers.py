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
        return (self.target.spec.partition("@")[2] or None) if self.target else None

    @property
    def release_spec(self) -> str | None:
        """For a link to a page that knows only releases: the nearest stands in for a commit."""
        return Target(self.target.framework, self.target.release).spec if self.target else None


def picker(snapshot: Snapshot, target: Target | None) -> Picker:
    known = releases(snapshot, target.framework.name) if target else []
    versions = [release.tag for release in reversed(known)]
    if target and (asked := target.spec.partition("@")[2]) and asked not in versions:
        versions.insert(0, asked)
    return Picker(
        target,
        tuple(
            (framework.short_name, framework.title) for framework in frameworks(snapshot).values()
        ),
        tuple((version, version) for version in versions),
    )
