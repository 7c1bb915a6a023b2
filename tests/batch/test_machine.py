import os

import joblib
import pytest

from spacy_ddi.batch import machine
from spacy_ddi.batch.job import Job
from spacy_ddi.batch.machine import usable_workers


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="no affinity here")
def test_affinity_is_respected():
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(before)})
    try:
        assert usable_workers(Job()) == 1
    finally:
        os.sched_setaffinity(0, before)


def test_memory_a_gpu_and_a_linker_limit_the_workers(tmp_path, monkeypatch):
    monkeypatch.setattr(joblib, "cpu_count", lambda: 64)
    monkeypatch.setattr(machine, "WORKER_MEMORY", 1000)
    monkeypatch.setattr(machine, "_CONTAINER_LIMITS", [limit := tmp_path / ".limit"])
    limit.write_text("max\n")
    assert (usable_workers(Job()), usable_workers(Job(gpu_id=0))) == (64, 1)
    limit.write_text("8000\n")
    (tmp_path / "weights").write_bytes(bytes(1000))
    assert (usable_workers(Job()), usable_workers(Job(str(tmp_path)))) == (8, 2)
    (tmp_path / "config.cfg").write_text('factory = "scispacy_linker"')
    limit.unlink()
    assert usable_workers(Job(str(tmp_path))) == 1
