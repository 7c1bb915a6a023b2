"""Finished shards, in a hidden folder beside the output, until the output is complete."""

import hashlib
import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from spacy_ddi.errors import InputError
from spacy_ddi.output.files import hidden_beside, remove_unfinished

from .job import Fingerprint, Job
from .packing import is_intact

_SUFFIX = ".json.gz"


class Store:
    """A result is named by a digest of all that it depends on, so none can be stale.

    One that a crash left incomplete fails its checksum, and counts as missing.
    """

    def __init__(self, folder: Path, job: Job, fingerprint: Fingerprint) -> None:
        self.folder = folder
        self._digest = hashlib.sha256(ascii((job, fingerprint)).encode())

    def path(self, shard: bytes) -> Path:
        digest = self._digest.copy()
        digest.update(shard)
        return self.folder / f"{digest.hexdigest()}{_SUFFIX}"

    def load(self, path: Path) -> bytes | None:
        try:
            packed = path.read_bytes()
        except FileNotFoundError:
            return None
        return packed if is_intact(packed) else None

    def save(self, path: Path, packed: bytes) -> None:
        self.folder.mkdir(0o700, exist_ok=True)
        part = path.with_name(f"{secrets.token_hex(8)}.part")
        try:
            part.write_bytes(packed)
            part.replace(path)
        finally:
            part.unlink(missing_ok=True)


@contextmanager
def open_store(
    outputs: Sequence[Path], job: Job, fingerprint: Fingerprint, note: Callable[[str], object]
) -> Iterator[Store]:
    """The store of the first output, for this run alone. It goes if the block ends well."""
    from filelock import FileLock, Timeout

    folder = hidden_beside(outputs[0], "shards")
    folder.mkdir(0o700, exist_ok=True)
    lock = FileLock(folder / "lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise InputError(f"{outputs[0]}: another run is writing it.") from None
    except (NotImplementedError, OSError):
        pass  # Some network file systems have no locks. Runs then share the store, which is safe.
    else:
        remove_unfinished(outputs)
    try:
        yield Store(folder, job, fingerprint)
        for pattern in (f"*{_SUFFIX}", "*.part"):
            for file in folder.glob(pattern):
                file.unlink(missing_ok=True)
    finally:
        lock.release()
        if any(folder.glob(f"*{_SUFFIX}")):
            note(f"the same command will go on from the work that is saved in {folder}")
        else:
            with suppress(OSError):
                (folder / "lock").unlink(missing_ok=True)
                folder.rmdir()
