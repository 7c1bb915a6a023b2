"""Turn a shard into its results. The command's own process, its workers and Dask's all run this."""

import gc
import os
import pickle
import sys
import threading
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from spacy_ddi.documents import Document, Failure
from spacy_ddi.documents.parts import Part
from spacy_ddi.documents.source import Item
from spacy_ddi.errors import ModelError

from .job import Fingerprint, Job
from .packing import pack

if TYPE_CHECKING:
    from spacy.language import Language

# spaCy keeps every word that it sees, so a pipeline is loaded afresh after this many new ones.
# `nlp.memory_zone` would free them too, but it turns the tokenizer's cache off, and leaves
# dangling pointers in any component that keeps a word.
NEW_WORDS = 200_000

_THREAD_SETTINGS = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")
_ONE_AT_A_TIME = threading.Lock()


class Worker:
    """Loads the job's pipeline when first called, and refuses one that is not as `expected`."""

    def __init__(self, job: Job, expected: Fingerprint | None) -> None:
        self.job = job
        self.expected = expected
        self._nlp: Language | None = None
        self._most_words = 0

    def __call__(self, shard: bytes) -> bytes:
        """From pickled items of input to packed results."""
        _prepare_process(self.job.gpu_id)
        from .extraction import extract

        items: list[Item] = []
        for item in pickle.loads(shard):
            items += item.read() if isinstance(item, Part) else [item]
        documents = [item for item in items if isinstance(item, Document | Failure)]
        notices = [item for item in items if not isinstance(item, Document | Failure)]
        results = extract(documents, self._pipeline(), subject=self.job.subject)
        return pack([*results, *notices], keeps_text=self.job.keeps_text)

    def _pipeline(self) -> "Language":
        from .loading import load_pipeline

        if self._nlp and len(self._nlp.vocab) > self._most_words:
            self._nlp = None
            gc.collect()
        if not self._nlp:
            job = self.job
            if self.expected:
                _check(self.expected, job.fingerprint())
            self._nlp = load_pipeline(job.model, threshold=job.threshold, drug_list=job.drug_list)
            self._most_words = len(self._nlp.vocab) + NEW_WORDS
        return self._nlp


def work_for_cluster(job: Job, expected: Fingerprint, shard: bytes) -> bytes:
    """A cluster's process outlives a run, and may have several threads."""
    with _ONE_AT_A_TIME:
        return _lasting_worker(job, expected)(shard)


@lru_cache(maxsize=1)
def _lasting_worker(job: Job, expected: Fingerprint) -> Worker:
    _check(expected, _imported_software())
    return Worker(job, expected)


@cache
def _imported_software() -> Fingerprint:
    """A process keeps the code that it imported, whatever is installed later."""
    return Job().fingerprint()[:-1]


def _check(expected: Fingerprint, found: Fingerprint) -> None:
    wanted = dict(expected)
    if differences := [
        f"{name}: {v}, not {wanted[name]}" for name, v in found if v != wanted[name]
    ]:
        raise ModelError(
            f"A worker has other software or another model than the command started with "
            f"({'; '.join(differences)}). Give every machine the same packages, and the model at "
            "the same path. Restart a cluster's workers after an upgrade."
        )


def _prepare_process(gpu_id: int) -> None:
    """One thread, since the models are so small that more only compete."""
    # torch's oneDNN keeps a compiled kernel for each shape of batch: by default 1,024 of them,
    # which take hundreds of MB and seldom serve twice.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "32")
    if "spacy" not in sys.modules:
        os.environ.update(dict.fromkeys(_THREAD_SETTINGS, "1"))
        # What the import makes lives for good, so the collector need never look at it.
        gc.disable()
        try:
            import spacy  # noqa: F401
        finally:
            gc.freeze()
            gc.enable()
    import torch

    from spacy_ddi.devices import use_gpu

    torch.set_num_threads(1)
    use_gpu(gpu_id)
