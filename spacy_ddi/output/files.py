"""Output files that appear whole or not at all."""

import glob
import os
import secrets
import shutil
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from spacy_ddi.errors import InputError


def check_writable(path: Path) -> None:
    """Fail now, and not after a long run, if `path` cannot become a file."""
    if path.exists() and not path.is_file():
        raise InputError(f"{path}: the output must be a file, and this is not one.")
    folder = path.resolve().parent
    if not folder.is_dir():
        raise InputError(f"{path}: the folder {folder} does not exist.")
    if not os.access(folder, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        raise InputError(f"{path}: no permission to write there.")


def hidden_beside(path: Path, suffix: str) -> Path:
    """A hidden name that belongs to this output, and is short enough for any file system."""
    target = path.resolve()
    name = target.name
    if len(name) > 40:
        name = f"{name[:32]}{zlib.crc32(os.fsencode(name)):08x}"
    return target.with_name(f".{name}.{suffix}")


def remove_unfinished(paths: Iterable[Path]) -> None:
    """Remove the `.part` files that killed runs left."""
    for path in paths:
        start = hidden_beside(path, "")
        for part in start.parent.glob(f"{glob.escape(start.name)}{'[0-9a-f]' * 8}.part"):
            with suppress(OSError):
                part.unlink()


@contextmanager
def replacing(names: Iterable[str]) -> Iterator[dict[str, BinaryIO]]:
    """Write to hidden `.part` files, which replace the named ones once all are on disk."""
    files: dict[str, BinaryIO] = {}
    try:
        with ExitStack() as stack:
            for name in names:
                target = Path(name).resolve()
                part = hidden_beside(target, f"{secrets.token_hex(4)}.part")
                files[name] = stack.enter_context(open(part, "xb"))
                if target.exists():
                    shutil.copymode(target, part)
            yield files
            for file in files.values():
                file.flush()
                os.fsync(file.fileno())
    except BaseException:
        for file in files.values():
            os.unlink(file.name)
        raise
    refused = []
    for name, file in files.items():
        try:
            os.replace(file.name, Path(name).resolve())
        except OSError as error:  # Windows refuses while a spreadsheet program has the file open.
            refused.append(f"{name}: {error.strerror}. The new output is kept in {file.name}.")
    if refused:
        raise InputError(" ".join(refused))
