"""Workers on this machine.

Each has a pipe of its own, so its death is noticed at once and touches no other. The standard
pools share one pipe, and can wait for ever on a process that died while writing to it.
"""

import multiprocessing
import signal
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

from spacy_ddi.errors import DdiError

Work = Callable[[bytes], bytes]

ATTEMPTS = 3


class Processes:
    """Up to `size` processes, started when there is work. One that dies is replaced."""

    def __init__(self, work: Work, size: int, note: Callable[[str], object]) -> None:
        self.size = size
        self._work = work
        self._note = note
        self._threads = ThreadPoolExecutor(size)  # each waits on one process
        self._own = threading.local()
        self._lock = threading.Lock()
        self._started: list[BaseProcess] = []
        self._closed = False

    def submit(self, shard: bytes) -> Callable[[], bytes]:
        return self._threads.submit(self._run, shard).result

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for process in self._started:
                process.kill()  # They hold nothing that must be saved.
        self._threads.shutdown(cancel_futures=True)
        for process in self._started:
            process.join()

    def _run(self, shard: bytes) -> bytes:
        for attempt in range(1, ATTEMPTS + 1):
            process, pipe = self._own.worker = getattr(self._own, "worker", None) or self._start()
            try:
                pipe.send_bytes(shard)
                answer = pipe.recv()
            except (EOFError, OSError):
                self._own.worker = None
                pipe.close()
                process.join()
                if attempt < ATTEMPTS and not self._closed:
                    self._note(f"a worker ended with status {process.exitcode}, and is replaced")
                continue
            if isinstance(answer, Exception):
                raise answer
            return answer
        raise DdiError(
            f"{ATTEMPTS} workers in turn died on one shard, the last with status "
            f"{process.exitcode}. If memory ran out, ask for fewer with --workers."
        )

    def _start(self) -> tuple[BaseProcess, Connection]:
        context = multiprocessing.get_context("spawn")
        with self._lock:
            if self._closed:
                raise DdiError("The run has ended.")
            ours, theirs = context.Pipe()
            with theirs:
                process = context.Process(target=_serve, args=(theirs,), daemon=True)
                process.start()
            self._started.append(process)
        with suppress(OSError):  # The first shard finds a process that has died already.
            ours.send(self._work)
        return process, ours


def _serve(pipe: Connection) -> None:
    """Answer until the pipe closes, which it also does if the parent is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    with suppress(EOFError, OSError):
        work = pipe.recv()
        while True:
            pipe.send(_answer(work, pipe.recv_bytes()))


def _answer(work: Work, shard: bytes) -> bytes | Exception:
    try:
        return work(shard)
    except (DdiError, OSError) as error:
        return error
    except Exception:  # which may not survive pickling
        return RuntimeError(f"A worker failed.\n{traceback.format_exc()}")
