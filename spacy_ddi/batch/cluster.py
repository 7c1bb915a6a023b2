"""Workers on a Dask cluster."""

import logging
import pickle
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager

from spacy_ddi import __version__
from spacy_ddi.errors import DdiError, InputError, ModelError

from .job import Fingerprint, Job

_COUNT_SECONDS = 5.0  # between counts of the workers, which may come and go


class Cluster:
    """Shards and results travel through the scheduler, so the machines need share no files."""

    def __init__(
        self, address: str, job: Job, expected: Fingerprint, note: Callable[[str], object]
    ) -> None:
        try:
            from distributed import Client
            from distributed.comm import get_address_host_port
        except ImportError as error:
            raise DdiError(
                '--scheduler needs the extra `dask`: in a clone, pip install ".[dask]"'
            ) from error
        try:
            get_address_host_port(address)  # A client with a malformed address hangs at exit.
            self._client = Client(address, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise InputError(f"{address}: cannot reach a Dask scheduler there. {error}") from error
        self._address = address
        self._settings = pickle.dumps((job, expected))
        self._task = _task()
        self._note = note
        self._size = -1
        self._counted_at = -float("inf")

    @property
    def size(self) -> int:
        if time.monotonic() - self._counted_at > _COUNT_SECONDS:
            with self._explained():
                size = len(self._client.nthreads())
            if not size and self._size:
                self._note(f"waiting for workers to join {self._address}")
            self._size, self._counted_at = size, time.monotonic()
        return max(1, self._size)

    def submit(self, shard: bytes) -> Callable[[], bytes]:
        with self._explained():
            future = self._client.submit(self._task, __version__, self._settings, shard, pure=False)

        def result() -> bytes:
            with self._explained():
                return future.result()

        return result

    def close(self) -> None:
        """Quietly: a client that has lost its scheduler logs tracebacks of its own."""
        logger = logging.getLogger("distributed.client")
        logger.disabled = True
        try:
            self._client.close()
        finally:
            logger.disabled = False

    @contextmanager
    def _explained(self) -> Iterator[None]:
        from distributed import KilledWorker

        try:
            yield
        except KilledWorker as error:
            raise DdiError(
                f"Several workers in turn died on one shard, last {error.last_worker.address}. "
                "Their logs say why. Give each 2 GB of memory, or more for a large model."
            ) from error
        except ImportError as error:
            raise ModelError(f"Each worker needs spacy-ddi {__version__}. {error}") from error
        except Exception as error:
            if isinstance(error, CancelledError) or self._client.status != "running":
                raise DdiError(f"{self._address}: lost the scheduler. {error}") from error
            raise


def _task() -> Callable[[str, bytes, bytes], bytes]:
    """A local function travels as code, so it runs even where this package is missing or old."""

    def extract_shard(version: str, settings: bytes, shard: bytes) -> bytes:
        import spacy_ddi

        if spacy_ddi.__version__ != version:
            raise ImportError(f"One has {spacy_ddi.__version__}.")
        from spacy_ddi.batch.worker import work_for_cluster

        job, expected = pickle.loads(settings)
        return work_for_cluster(job, expected, shard)

    return extract_shard
