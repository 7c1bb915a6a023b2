from pathlib import Path

from spacy_ddi import devices
from spacy_ddi.cli import main
from spacy_ddi.training import finetune


def test_the_command_passes_its_arguments_and_prints_the_summary(monkeypatch, capsys):
    def record(reviews, output, *, base):
        assert (reviews, output, base) == (Path("decisions.jsonl"), Path("tuned"), "earlier")
        return "The summary."

    monkeypatch.setattr(finetune, "finetune", record)
    assert main(["finetune", "decisions.jsonl", "-o", "tuned", "--model", "earlier"]) == 0
    assert capsys.readouterr().out == "The summary.\n"


def test_the_gpu_is_chosen_before_the_model_loads(monkeypatch):
    calls = []
    monkeypatch.setattr(devices, "use_gpu", calls.append)
    monkeypatch.setattr(finetune, "finetune", lambda *_, **__: calls.append("finetune"))
    assert main(["finetune", "decisions.jsonl", "-o", "tuned", "--gpu-id", "1"]) == 0
    assert calls == [1, "finetune"]


def test_a_missing_file_is_an_error(tmp_path, capsys):
    assert main(["finetune", str(tmp_path / "missing.jsonl"), "-o", str(tmp_path / "tuned")]) == 2
    assert "missing.jsonl" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
