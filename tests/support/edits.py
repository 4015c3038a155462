from uptake.advisories.diffs.changes import FileVersions, changed_functions
from uptake.advisories.diffs.edits import edits_of
from uptake.advisories.diffs.selection import Scrutiny


def edits_between(path, old, new, title="Fix"):
    return edits_of(changed_functions([FileVersions(path, old, new)], Scrutiny.of(title)))
