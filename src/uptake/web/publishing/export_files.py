"""Each export as a file, built once per analysis and sent to any number of clients."""

import gzip
import hashlib
import io
import os
import shutil
import weakref
from collections.abc import AsyncIterator
from tempfile import TemporaryFile

import anyio

from uptake.domain import clock
from uptake.queries.instance.exports import write_export
from uptake.queries.snapshot import Snapshot
from uptake.web.protocol.lanes import Lane

CHUNK_BYTES = 256 * 1024
# Downloads take turns with this pause between chunks, so that pages find the event loop free.
PAUSE_SECONDS = 0.002
_sending = Lane(1)


class SharedFile:
    """It has no name, and is gone once the last download and the analysis have let go of it."""

    def __init__(self) -> None:
        self.file = TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self.file.close)

    @property
    def size(self) -> int:
        return os.fstat(self.file.fileno()).st_size

    async def chunks(self) -> AsyncIterator[bytes]:
        """A slow client holds up no other: the turn is over before its chunk is sent."""
        for offset in range(0, self.size, CHUNK_BYTES):
            async with _sending.limiter:
                await anyio.sleep(PAUSE_SECONDS)
            yield os.pread(self.file.fileno(), CHUNK_BYTES, offset)


class ExportFile:
    def __init__(self, snapshot: Snapshot, name: str, format: str, with_starter: bool) -> None:
        self.day, self.plain, self.compressed = clock.today(), SharedFile(), SharedFile()
        text = io.TextIOWrapper(self.plain.file, encoding="utf-8", newline="")
        write_export(snapshot, name, text, as_csv=format == "csv", with_starter=with_starter)
        text.detach().seek(0)
        self.digest = hashlib.file_digest(self.plain.file, "sha256").hexdigest()
        self.plain.file.seek(0)
        with gzip.GzipFile("", "wb", 3, self.compressed.file, mtime=0) as packed:
            shutil.copyfileobj(self.plain.file, packed)
        self.compressed.file.flush()


def export_file(
    snapshot: Snapshot, name: str, format: str, with_starter: bool = False
) -> ExportFile:
    """Also built anew each day, since some fields count days."""
    built: dict[tuple[str, str, bool], ExportFile] = snapshot.store(__name__)
    if (key := (name, format, with_starter)) not in built or built[key].day != clock.today():
        built[key] = ExportFile(snapshot, name, format, with_starter)
    return built[key]
