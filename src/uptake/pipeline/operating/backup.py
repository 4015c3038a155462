"""Write the whole database to a file, and read it back."""

import errno
import os
import tempfile
from pathlib import Path

from uptake.domain.errors import InputError, UptakeError
from uptake.pipeline.instance import Instance
from uptake.pipeline.operating.exclusion import working_alone
from uptake.pipeline.operating.locks import ANALYSING, holding
from uptake.store.backup.dump import dump_tables, restore_tables
from uptake.store.backup.format import read_dump
from uptake.store.database import describe, explain_failure


def dump(instance: Instance, path: Path) -> int:
    """Returns the number of rows. An earlier dump at `path` stays until this one is complete."""
    try:
        _refuse_other_files(path)
        target = path.resolve()
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".uptake-dump-") as folder:
            partial = Path(folder, "partial")
            with (
                explain_failure(instance.engine, "dump"),
                instance.engine.connect() as connection,
                partial.open("wb") as file,
            ):
                rows = dump_tables(connection, file, instance.progress)
                file.flush()
                os.fsync(file.fileno())
            if not rows:
                # The sign of a wrong setting, which must not cost the last good dump.
                raise InputError(f"Nothing to dump: {describe(instance.engine.url)} is empty.")
            partial.replace(target)
    except OSError as error:
        raise _failure(f"Cannot write {path}", error) from None
    return rows


def restore(instance: Instance, path: Path, *, replace: bool = False) -> int:
    """Returns the number of rows. On any failure the database stays as it was."""
    # A sync under way has written rows, for which a restore that does not replace is refused.
    alone = working_alone(instance) if replace else holding(instance, [ANALYSING])
    try:
        # A wrong file is refused now, and not after hours of waiting for a lock.
        if path.is_file():
            with path.open("rb") as file:
                read_dump(file)
        with (
            path.open("rb") as file,
            explain_failure(instance.engine, "restore into"),
            alone,
            instance.engine.begin() as connection,
        ):
            return restore_tables(connection, file, instance.progress, replace=replace)
    except OSError as error:
        raise _failure(f"Cannot restore {path}", error) from None


def _failure(what: str, error: OSError) -> UptakeError:
    """A full or failing disk is no fault of what was typed."""
    is_the_disk = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)
    return (UptakeError if is_the_disk else InputError)(f"{what}: {error.strerror}")


def _refuse_other_files(path: Path) -> None:
    """One slip, such as `uptake dump uptake.db`, must not destroy what it meant to save."""
    if not path.exists():
        return
    if not path.is_file():
        raise InputError(f"{path} is not a plain file. Give the name of a file to write.")
    if path.stat().st_size:
        with path.open("rb") as file:
            try:
                read_dump(file)
            except InputError:
                raise InputError(
                    f"{path} exists and is not a dump that this release reads, "
                    "so it was kept. Give another name."
                ) from None
