"""What is in no wheel, and is taken from UPTAKE_GIT_URL."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from uptake.domain.trees import SourceTree
from uptake.settings import Settings
from uptake.sources.git_copies import last_copy
from uptake.sources.trees import commit_trees

VERL = "verl-project/verl"


@contextmanager
def tree_at(framework: str, commit: str) -> Iterator[SourceTree]:
    settings = Settings()
    names = [framework, *[f"{VERL}-recipe"] * (framework == VERL)]
    main, *mounted = (last_copy(settings.git_url, settings.clones, name).git for name in names)
    with commit_trees(main, mounted) as trees:
        yield trees.at(commit)


def exported(framework: str, commit: str, prefixes: tuple[str, ...], folder: Path) -> Path:
    """The folder to import the files under `prefixes` from."""
    target = folder / "exported" / commit
    if not target.exists():
        with tree_at(framework, commit) as tree:
            for path in (path for path in tree.files if path.startswith(prefixes)):
                (target / path).parent.mkdir(parents=True, exist_ok=True)
                (target / path).write_bytes(tree.read(path) or b"")
    return target
