"""Real processes and a real Dask cluster on loopback, with the shipped model."""

import multiprocessing
import os
import pickle
import signal
import socket
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from spacy_ddi.batch import cluster, shards
from spacy_ddi.batch.job import Job
from spacy_ddi.errors import DdiError

from . import sharded
from .sharded import EVERY_OUTPUT, SHARDS, before_saving, run, take_outputs

LOOPBACK = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
LOOPBACK["scheduler_kwargs"] = {"dashboard": False}
# Pauses for good when 5 shards are saved, and fails if the parent has imported spaCy.
PAUSING = f"""
import signal, sys, time
from spacy_ddi.batch import shards, store
from spacy_ddi.cli import main
shards.SHARD_CHARACTERS = {sharded.SHARD_CHARACTERS}
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
save = store.Store.save
def pausing(self, *arguments):
    save(self, *arguments)
    if len(list(self.folder.glob("*.gz"))) == 5:
        print("spacy" in sys.modules, flush=True)
        time.sleep(999)
store.Store.save = pausing
sys.exit(main())
"""


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("workers"))
        patch.setattr(shards, "SHARD_CHARACTERS", sharded.SHARD_CHARACTERS)
        sharded.write_input()
        assert run("--workers=1", *EVERY_OUTPUT) == 1
        outputs = take_outputs()
        assert outputs["o.jsonl"].count(b"\n") > 100 and outputs["none.csv"].count(b"\n") > 20
        yield outputs


@pytest.fixture(scope="module")
def dask():
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(n_workers=2, threads_per_worker=2, **LOOPBACK) as local:
        yield local


def test_a_killed_worker_is_replaced(undisturbed, monkeypatch, capsys):
    before_saving(monkeypatch, 0, lambda: multiprocessing.active_children()[0].kill())
    assert run("--workers=2", *EVERY_OUTPUT) == 1
    assert "is replaced" in capsys.readouterr().err
    assert take_outputs() == undisturbed


@pytest.mark.skipif(os.name == "nt", reason="POSIX signals")
@pytest.mark.parametrize("stop", ["Ctrl-C", "kill"])
def test_a_stopped_command_leaves_no_worker_and_resumes(undisturbed, capsys, stop):
    command = [sys.executable, "-c", PAUSING, "extract", "in", "--workers=2", *EVERY_OUTPUT]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, start_new_session=True, **pipes) as parent:
        try:
            assert parent.stdout.readline() == "False\n"
            assert len(psutil.Process(parent.pid).children()) >= 2
            if stop == "Ctrl-C":
                os.killpg(parent.pid, signal.SIGINT)
            else:
                parent.kill()
            _, said = parent.communicate(timeout=60)  # The workers hold these pipes too.
        finally:
            parent.kill()
    assert "Traceback" not in said
    assert parent.returncode == (130 if stop == "Ctrl-C" else -9)
    assert len(list(SHARDS.glob("*.gz"))) == 5
    assert run("--workers=1", *EVERY_OUTPUT) == 1
    assert "going on from the work that is saved" in capsys.readouterr().err
    assert take_outputs() == undisturbed


def test_a_cluster_that_loses_a_worker_gives_the_same_rows(undisturbed, dask, monkeypatch):
    victim = psutil.Process(dask.workers[0].pid)
    before_saving(monkeypatch, 1, victim.kill)
    assert run(f"--scheduler={dask.scheduler_address}", *EVERY_OUTPUT) == 1
    assert not victim.is_running()
    assert take_outputs() == undisturbed


def test_workers_with_other_software_or_another_model_are_refused(
    undisturbed, dask, monkeypatch, capsys
):
    def refusal():
        assert run(f"--scheduler={dask.scheduler_address}", "-o", "out/o.csv") == 2
        assert not list(Path("out").iterdir())
        return capsys.readouterr().err

    *software, (model, _) = Job().fingerprint()
    monkeypatch.setattr(Job, "fingerprint", lambda _: (*software, (model, "abc")))
    assert "the model's files: none, not abc" in refusal()
    monkeypatch.setattr(cluster, "__version__", "99")
    assert "Each worker needs spacy-ddi 99. One has " in refusal()


def test_a_task_needs_no_package_to_arrive():
    cloudpickle = pytest.importorskip("cloudpickle")
    task = cloudpickle.dumps(cluster._task())
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in sys.modules if name.startswith("spacy_ddi")]:
            patch.setitem(sys.modules, name, None)
        arrived = pickle.loads(task)
        with pytest.raises(ImportError):
            arrived("1", b"", b"")


def test_a_scheduler_that_cannot_be_reached(undisturbed, capsys):
    config = pytest.importorskip("dask.config")
    with socket.socket() as closed, config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        closed.bind(("127.0.0.1", 0))
        assert run(f"--scheduler=127.0.0.1:{closed.getsockname()[1]}", "-o", "out/o.csv") == 2
    assert "cannot reach a Dask scheduler" in capsys.readouterr().err
    assert not list(Path("out").iterdir())


@pytest.mark.parametrize("address", ["", "127.0.0.1", "nonesuch://127.0.0.1:1"])
def test_a_malformed_address(undisturbed, capsys, address):
    pytest.importorskip("distributed")
    assert run(f"--scheduler={address}") == 2
    assert "cannot reach a Dask scheduler" in capsys.readouterr().err


def test_an_empty_cluster_is_waited_for_until_its_scheduler_goes():
    notes = []
    with (
        pytest.importorskip("distributed").LocalCluster(n_workers=0, **LOOPBACK) as local,
        closing(cluster.Cluster(local.scheduler_address, Job(), (), notes.append)) as pool,
    ):
        wait = pool.submit(b"")
        assert pool.size == 1 and notes[0].startswith("waiting for workers")
        local.close()
        with pytest.raises(DdiError, match="lost the scheduler"):
            wait()


def test_a_missing_extra_is_named(undisturbed, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert run("--scheduler=unused") == 2
    assert "needs the extra `dask`" in capsys.readouterr().err
