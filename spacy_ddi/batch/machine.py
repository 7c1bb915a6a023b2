"""How many workers this machine has room for."""

from contextlib import suppress
from pathlib import Path

from .job import Job

WORKER_MEMORY = 1_000_000_000
_MODEL_COPIES = 3  # Loading holds a model's files more than once.
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def usable_workers(job: Job) -> int:
    """One for each CPU that affinity and quota allow, as far as memory goes."""
    import joblib

    files = job.model_files()
    # A linker loads a knowledge base of a size that its pipeline's files do not show.
    configs = (file.read_bytes() for file in files if file.name == "config.cfg")
    if job.gpu_id >= 0 or any(b"scispacy_linker" in config for config in configs):
        return 1
    needed = WORKER_MEMORY + _MODEL_COPIES * sum(file.stat().st_size for file in files)
    return max(1, min(joblib.cpu_count(), _memory() // needed))


def _memory() -> int:
    import psutil

    limits = [psutil.virtual_memory().available]
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # no container, or "max"
            limits.append(int(Path(path).read_text()))
    return min(limits)
