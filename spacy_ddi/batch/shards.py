"""Cut the input into shards, have them done or take them from the store, and keep their order.

Shards depend on the input alone, so the rows are the same whoever does them.
"""

import os
import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Protocol

from spacy_ddi.documents import Document, Failure
from spacy_ddi.documents.parts import split_source
from spacy_ddi.documents.reading import read_inputs, without_notices
from spacy_ddi.documents.source import Options
from spacy_ddi.grouping import grouped
from spacy_ddi.output import Result

from .job import Fingerprint, Job
from .machine import usable_workers
from .packing import Outcome, unpack
from .sizes import characters
from .store import Store, open_store
from .worker import Worker

Note = Callable[[object], object]

SHARD_CHARACTERS = 300_000  # under a second's work
SHARDS_TO_START = 4  # that repay a worker's start
_AHEAD = 4  # shards handed out for each worker, so that a slow one holds up no other


class Pool(Protocol):
    @property
    def size(self) -> int: ...

    def submit(self, shard: bytes) -> Callable[[], bytes]:
        """Gives a function that waits for the result."""

    def close(self) -> None: ...


def read_shards(
    inputs: Iterable[str], options: Options, first: Iterable[Document] = ()
) -> Iterator[bytes]:
    """Each is a pickled list of documents, unparsed parts, failures and notices."""
    items = read_inputs(inputs, options, partial(split_source, characters=SHARD_CHARACTERS))
    return map(pickle.dumps, grouped(chain(first, items), characters, SHARD_CHARACTERS))


@contextmanager
def extract_shards(
    shards: Iterator[bytes],
    job: Job,
    *,
    outputs: Sequence[Path],
    workers: int | None,
    scheduler: str | None,
    note: Note,
) -> Iterator[Iterator[Result | Failure]]:
    """The results in order. They are saved beside `outputs` until the block ends without an error.

    `workers=None` means as many as the machine has room for and the input is worth.
    """
    if job.model and os.path.isdir(job.model):
        job = replace(job, model=os.path.abspath(job.model))
    count, shards = _count(shards, 2)
    if count < 2 and scheduler is None:
        yield without_notices(_in_order(shards, _Here(Worker(job, None)), None, note), note)
        return
    fingerprint = job.fingerprint()
    with ExitStack() as stack:
        store = None
        if outputs and count > 1:
            store = stack.enter_context(open_store(outputs, job, fingerprint, note))
        if workers is None and scheduler is None:
            count, shards = _count(shards, SHARDS_TO_START * usable_workers(job))
            workers = count // SHARDS_TO_START
        pool = stack.enter_context(closing(_pool(job, fingerprint, workers or 1, scheduler, note)))
        yield without_notices(_in_order(shards, pool, store, note), note)


def _count(shards: Iterator[bytes], most: int) -> tuple[int, Iterator[bytes]]:
    seen = list(islice(shards, most))
    return len(seen), chain(iter(seen), shards)


def _pool(
    job: Job, fingerprint: Fingerprint, workers: int, scheduler: str | None, note: Note
) -> Pool:
    if scheduler is not None:
        from .cluster import Cluster

        return Cluster(scheduler, job, fingerprint, note)
    if workers > 1:
        from .processes import Processes

        return Processes(Worker(job, fingerprint), workers, note)
    return _Here(Worker(job, fingerprint))


class _Here:
    """No workers: this process does each shard when its result is asked for."""

    size = 0

    def __init__(self, worker: Worker) -> None:
        self._worker = worker

    def submit(self, shard: bytes) -> Callable[[], bytes]:
        return partial(self._worker, shard)

    def close(self) -> None:
        pass


def _in_order(
    shards: Iterable[bytes], pool: Pool, store: Store | None, note: Note
) -> Iterator[Outcome]:
    pending: deque[tuple[Callable[[], bytes], Path | None]] = deque()
    resumed = False

    def finish() -> list[Outcome]:
        wait, path = pending.popleft()
        outcomes = list(unpack(packed := wait()))
        if store and path and not any(map(_may_pass, outcomes)):
            store.save(path, packed)
        return outcomes

    for shard in shards:
        path = store.path(shard) if store else None
        if store and path and (saved := store.load(path)):
            if not resumed:
                note(f"going on from the work that is saved in {store.folder}")
            resumed = True
            pending.append((partial(bytes, saved), None))
        else:
            pending.append((pool.submit(shard), path))
        while len(pending) > _AHEAD * pool.size:
            yield from finish()
    while pending:
        yield from finish()


def _may_pass(outcome: Outcome) -> bool:
    """Whether it is a failure for want of memory, which the next run may not share."""
    return isinstance(outcome, Failure) and "MemoryError" in outcome.cause
