"""The entry point: paths in, documents and failures out."""

import codecs
import io
import os
import sys
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from functools import partial
from pathlib import PurePath
from typing import IO

from spacy_ddi.documents.archives import T, printable, read_file
from spacy_ddi.documents.files import walk
from spacy_ddi.documents.formats import read_source
from spacy_ddi.documents.records import Document, Failure, Notice, Tally
from spacy_ddi.documents.source import Item, Options, Source
from spacy_ddi.errors import InputError

StrPath = str | os.PathLike[str]


def read_documents(
    inputs: StrPath | Iterable[StrPath],
    *,
    text_column: str | None = None,
    id_column: str | None = None,
    encoding: str = "utf-8-sig",
    on_notice: Callable[[Notice], object] | None = None,
) -> Iterator[Document | Failure]:
    """Stream the documents in files, folders and archives, or on standard input for "-".

    What cannot be read comes as a `Failure`, and reading goes on. `text_column` and `id_column`
    name columns of tables and fields of JSON records. `encoding` applies to all but XML and xlsx,
    which state their own. Notices go to `on_notice`, or become Python warnings without it.
    """
    options = checked_options(text_column, id_column, encoding)
    yield from without_notices(read_inputs(inputs, options, read_source), on_notice)


def checked_options(text_column: str | None, id_column: str | None, encoding: str) -> Options:
    try:
        io.TextIOWrapper(io.BytesIO(), encoding)
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}; try cp1252 or utf-16") from None
    is_utf8 = codecs.lookup(encoding).name == "utf-8"
    return Options(text_column, id_column, "utf-8-sig" if is_utf8 else encoding)


def without_notices(
    items: Iterable[T | Notice | Tally], on_notice: Callable[[Notice], object] | None
) -> Iterator[T]:
    """Report the notices among `items`. A file's tallies add up to one notice for each remark."""
    report = on_notice or (lambda notice: warnings.warn(str(notice), stacklevel=4))
    documents = 0
    remarks: Counter[str] = Counter()
    for item in items:
        if isinstance(item, Notice):
            report(item)
        elif isinstance(item, Tally):
            if item.is_first:
                documents, remarks = 0, Counter()
            documents += item.documents
            remarks.update(item.remarks)
            for remark, count in remarks.items() if item.is_last else ():
                report(Notice(item.source, f"{count:,} of {documents:,} documents: {remark}"))
        else:
            yield item


def read_inputs(
    inputs: StrPath | Iterable[StrPath], options: Options, reader: Callable[[Source], Iterator[T]]
) -> Iterator[Item | T]:
    """What `reader` makes of each unpacked file."""
    for path in [inputs] if isinstance(inputs, str | os.PathLike) else inputs:
        yield from _read_input(os.fspath(path), options, reader)


def _read_input(
    path: str, options: Options, reader: Callable[[Source], Iterator[T]]
) -> Iterator[Item | T]:
    if path == "-":
        stdin = nullcontext(sys.stdin.buffer)
        yield from read_file("-", PurePath("stdin"), lambda: stdin, options, reader)
        return
    empty = True
    for file in walk(path) if os.path.isdir(path) else [path]:
        empty = False
        if isinstance(file, OSError):
            yield Failure(printable(file.filename), "", str(file.strerror))
        else:
            name = printable(file)
            yield from read_file(name, PurePath(name), partial(_open, file), options, reader)
    if empty:
        yield Failure(printable(path), "", "the folder holds no files to read")


def _open(path: str) -> IO[bytes]:
    return open(path, "rb")
