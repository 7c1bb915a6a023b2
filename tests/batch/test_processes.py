"""The work here is `eval`, so that no process has to import spaCy."""

import multiprocessing
from contextlib import closing

import pytest

from spacy_ddi.batch.processes import Processes
from spacy_ddi.errors import DdiError


@pytest.fixture
def pool():
    with closing(Processes(eval, 2, print)) as pool:
        yield pool
    assert not multiprocessing.active_children()


def test_a_shard_that_kills_every_worker_is_an_error_and_harms_no_other(pool, capsys):
    deadly, sound = pool.submit(b"__import__('os')._exit(7)"), pool.submit(b"b'x' * 999_999")
    with pytest.raises(DdiError, match="3 workers in turn died.* status 7"):
        deadly()
    assert len(sound()) == 999_999
    assert capsys.readouterr().out.count("is replaced") == 2


def test_a_worker_s_errors_reach_the_parent(pool):
    with pytest.raises(FileNotFoundError):
        pool.submit(b"open('')")()
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        pool.submit(b"1 / 0")()


def test_closing_stops_busy_workers(pool):
    assert pool.submit(b"b'ready'")() == b"ready"
    endless = pool.submit(b"__import__('time').sleep(9999)")
    pool.close()
    with pytest.raises(Exception, match="^$|has ended"):
        endless()
