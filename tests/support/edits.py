from uptake.advisories.changes import FileVersions, changed_functions
from uptake.advisories.edits import edits_of


def edits_between(path, old, new):
    return edits_of(changed_functions([FileVersions(path, old, new)]))
