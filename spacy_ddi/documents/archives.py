"""Unwrap gzip, zip and tar, at any nesting, and hand each file inside to its reader."""

import errno
import gzip
import io
import lzma
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePath, PurePosixPath
from typing import IO, Any, Generic, TypeVar, cast

from spacy_ddi.documents import limits
from spacy_ddi.documents.files import is_clutter
from spacy_ddi.documents.formats import read_source
from spacy_ddi.documents.records import Failure
from spacy_ddi.documents.source import HEAD_SIZE, Item, Options, Source
from spacy_ddi.errors import InputError

T = TypeVar("T")
Opener = Callable[[], AbstractContextManager[IO[bytes]]]

_DAMAGE = (
    EOFError,
    gzip.BadGzipFile,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
)
FAULTS = (InputError, OSError, UnicodeError, *_DAMAGE)


class _Tap(io.RawIOBase):
    """Replays `head`, then goes on with `stream`, reporting how much it takes from there."""

    def __init__(self, head: bytes, stream: IO[bytes], report: Callable[[int], None]) -> None:
        self._head = io.BytesIO(head)
        self._stream = stream
        self._report = report

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if size := self._head.readinto(buffer):
            return size
        data = self._stream.read(len(buffer))
        self._report(len(data))
        buffer[: len(data)] = data
        return len(data)


def read_file(
    name: str,
    filename: PurePath,
    opener: Opener,
    options: Options,
    reader: Callable[[Source], Iterator[T]],
) -> Iterator[Item | T]:
    """Read one of the user's files, packed or not. `reader` takes each unpacked file."""
    return _Entry(name, filename, options, reader, limits.ExpansionBudget()).read(opener)


def guarded(name: str, items: Iterator[T], *, empty: bool = True) -> Iterator[T | Failure]:
    """A file's items, with what ends them early as a failure. `empty`: none came before."""
    try:
        for item in items:
            empty = False
            yield item
        if empty:
            raise InputError("holds no documents")
    except FAULTS as error:
        if getattr(error, "errno", None) == errno.ENOSPC:  # no fault of the file
            raise
        cause = getattr(error, "strerror", None) or str(error)
        if isinstance(error, _DAMAGE):
            cause = f"the archive is damaged or cut short ({cause})"
        if not empty:
            cause += "; the rest of the file was not read"
        yield Failure(name, "", cause)


@dataclass(frozen=True)
class _Entry(Generic[T]):
    """A file, `depth` archives deep."""

    name: str
    filename: PurePath
    options: Options
    reader: Callable[[Source], Iterator[T]]
    budget: limits.ExpansionBudget
    depth: int = 0

    def read(self, opener: Opener) -> Iterator[Item | T]:
        return guarded(self.name, self._open(opener))

    def _open(self, opener: Opener) -> Iterator[Item | T]:
        with opener() as stream:
            yield from self._unwrap(stream)

    def _unwrap(self, raw: IO[bytes]) -> Iterator[Item | T]:
        if self.depth > limits.MAX_ARCHIVE_DEPTH:
            raise InputError(f"is nested over the limit of {limits.MAX_ARCHIVE_DEPTH} archives")
        report = self.budget.spend if self.depth else self.budget.earn
        head = raw.read(HEAD_SIZE)
        report(len(head))
        stream = io.BufferedReader(_Tap(head, raw, report), HEAD_SIZE)
        source = Source(self.name, self.filename, head, stream, self.options)
        if head.startswith(b"\x1f\x8b"):
            inner = self.filename.with_suffix("") if source.suffix == ".gz" else self.filename
            unpacked = cast(IO[bytes], gzip.GzipFile(fileobj=stream))
            yield from replace(self, filename=inner, depth=self.depth + 1)._unwrap(unpacked)
        elif head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            with ExitStack() as stack:
                # A zip is read from its end, and only a file on disk seeks cheaply.
                if self.depth == 0 and raw.seekable():
                    self.budget.earn(raw.seek(0, io.SEEK_END) - len(head))
                else:
                    raw = stack.enter_context(tempfile.TemporaryFile())
                    shutil.copyfileobj(stream, raw)
                yield from self._read_zip(replace(source, stream=raw))
        elif head[257:263] in (b"ustar\0", b"ustar ") and b"\0" in head[:257]:
            yield from self._read_tar(stream)
        else:
            yield from self.reader(source)

    def _read_zip(self, source: Source) -> Iterator[Item | T]:
        try:
            archive = zipfile.ZipFile(source.stream)
        except NotImplementedError as error:
            raise zipfile.BadZipFile(error) from error
        with archive:
            names = archive.namelist()
            if "xl/workbook.xml" in names:
                from spacy_ddi.documents.xlsx import read_xlsx

                self.budget.spend(sum(member.file_size for member in archive.infolist()))
                yield from read_source(source, read_xlsx)
            elif "[Content_Types].xml" in names or "mimetype" in names:
                raise InputError("is an office document; save it as plain text, CSV or xlsx")
            else:
                for member in sorted(archive.infolist(), key=lambda member: member.filename):
                    if not member.filename.endswith("/"):
                        opener = partial(_open_zip_member, archive, member)
                        yield from self._read_member(member.filename, opener)

    def _read_tar(self, stream: IO[bytes]) -> Iterator[Item | T]:
        with tarfile.open(fileobj=stream, mode="r|") as archive:
            while member := archive.next():
                if not member.isdir():
                    opener = partial(_open_tar_member, archive, member)
                    yield from self._read_member(member.name, opener)
                archive.members.clear()  # type: ignore[attr-defined]  # else it keeps each header
            # tarfile takes a missing or damaged header for the end. The true end is all zeros.
            rest = list(map(any, iter(partial(archive.fileobj.read, HEAD_SIZE), b"")))
            if not rest or any(rest):
                raise tarfile.ReadError("no end marker")

    def _read_member(self, path: str, opener: Opener) -> Iterator[Item | T]:
        filename = PurePosixPath(path.replace("\\", "/"))
        if not is_clutter(filename):
            name = printable(f"{self.name}/{filename}")
            filename = PurePosixPath(name)
            yield from replace(self, name=name, filename=filename, depth=self.depth + 1).read(
                opener
            )


def printable(path: str) -> str:
    """A path that any writer can encode, whatever bytes the file system gave."""
    return path.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")


def _open_zip_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.flag_bits & 1:
        raise InputError("is protected by a password; unpack it first")
    try:
        return archive.open(member)
    except NotImplementedError as error:
        raise InputError(f"{error}; unpack it first") from error


def _open_tar_member(
    archive: tarfile.TarFile, member: tarfile.TarInfo
) -> AbstractContextManager[IO[bytes]]:
    if not member.isfile():
        raise InputError("is a link or a device, not a regular file")
    return nullcontext(cast(IO[bytes], archive.extractfile(member)))
