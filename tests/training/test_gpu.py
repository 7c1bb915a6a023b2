from pathlib import Path

import pytest
import spacy
import torch
from spacy.cli.train import train
from thinc.api import CupyOps, is_cupy_array

from spacy_ddi import devices
from spacy_ddi.errors import InputError
from spacy_ddi.nets.wrapper import nets
from spacy_ddi.training.evaluate import load

CONFIGS = Path(__file__).parents[2] / "configs"
TEXTS = [
    "Itraconazole increased the AUC of midazolam. Omeprazole did not affect the levels of digoxin.",
    "",
    "Never give lithium together with aspirin.",
]


def findings(nlp):
    found = {}
    for i, doc in enumerate(nlp.pipe(TEXTS)):
        found |= {(i, ent.start_char, ent.label_): 1.0 for ent in doc.ents}
        for ddi in (*doc._.ddis, *doc._.ddi_non_interactions):
            found[i, ddi.drug1.text, ddi.drug2.text, ddi.label, ddi.exposure] = ddi.score
    assert found
    return found


def places(nlp):
    return {net.device.type for _, pipe in nlp.pipeline for _, net in nets(pipe.model)}


def test_asking_for_a_gpu_that_is_not_there():
    with pytest.raises(InputError, match="There is no GPU 99"):
        devices.use_gpu(99)


def test_cupy_beside_a_pytorch_without_cuda(monkeypatch):
    monkeypatch.setattr(devices, "get_current_ops", lambda: object.__new__(CupyOps))
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(InputError, match="CUDA build of PyTorch"):
        spacy.blank("en").add_pipe("ddi_relation")


@pytest.mark.gpu
def test_the_shipped_pipeline_gives_the_same_findings():
    expected = findings(load("shipped"))
    assert spacy.prefer_gpu()
    nlp = load("shipped")
    assert findings(nlp) == pytest.approx(expected, abs=2e-3)
    assert places(nlp) == {"cuda"}


@pytest.mark.gpu
def test_cupy_and_pytorch_share_outputs_and_gradients():
    spacy.require_gpu()
    pipe = load("shipped").get_pipe("ddi_relation")
    pipe.ensure_weights()
    [(_, net)], seen = nets(pipe.model), []
    net.register_forward_hook(lambda module, inputs, output: seen.append(output))
    logits, backprop = pipe.model.layers[0]([("<drug1>", "raises", "<drug2>")], is_train=True)
    assert is_cupy_array(logits) and logits.data.ptr == seen[0].data_ptr()
    seen[0].register_hook(seen.append)
    gradient = logits * 0.5
    backprop(gradient)
    assert gradient.data.ptr == seen[1].data_ptr()


@pytest.mark.gpu
@pytest.mark.parametrize("name", ["paper", "default", "transformer", "finetune", "drugs"])
def test_weights_from_the_gpu_work_on_both(name, tiny_corpus, tiny_encoder, tmp_path):
    overrides = dict.fromkeys(["paths.train", "paths.dev"], str(tiny_corpus))
    overrides |= {f"training.{key}": 150 for key in ("max_steps", "max_epochs", "eval_frequency")}
    if name == "transformer":
        overrides["paths.encoder"] = tiny_encoder(["never", "raises", "worsens", "interacts"])
        overrides["training.optimizer.learn_rate.initial_rate"] = 0.01
    train(CONFIGS / f"{name}.cfg", tmp_path, overrides=overrides, use_gpu=0)
    on_gpu = spacy.load(tmp_path / "model-last")
    expected = findings(on_gpu)
    spacy.require_cpu()
    on_cpu = spacy.load(tmp_path / "model-last")
    assert findings(on_cpu) == pytest.approx(expected, abs=0.02)
    assert (places(on_gpu), places(on_cpu)) == ({"cuda"}, {"cpu"})
