from pathlib import Path

import pytest
import spacy
from spacy.cli.evaluate import evaluate
from spacy.cli.train import train

from spacy_ddi.training.calibrate import calibrate
from spacy_ddi.training.convert import convert

CONFIGS = Path(__file__).parents[2] / "configs"
TEXT = "Erythromycin increases the serum concentration of theophylline."


@pytest.fixture
def paths(tiny_corpus, tmp_path):
    convert(tiny_corpus, tmp_path / "train.spacy", dev=tmp_path / "dev.spacy", dev_share=0.5)
    return {f"paths.{name}": str(tmp_path / f"{name}.spacy") for name in ("train", "dev")}


def test_fine_tuning_evaluating_and_calibrating(paths, tmp_path, shipped, triples):
    train(CONFIGS / "finetune.cfg", tmp_path / "out", overrides=paths | {"training.max_steps": 5})
    model = tmp_path / "out" / "model-last"
    tuned = spacy.load(model)(TEXT)
    assert triples(tuned) == triples(shipped(TEXT))
    assert tuned._.ddis[0].score != shipped(TEXT)._.ddis[0].score
    assert evaluate(str(model), Path(paths["paths.dev"]))["ddi_f"] > 0.7
    for source in (str(model), "shipped"):
        calibrate(source, Path(paths["paths.dev"]), tmp_path / "fitted")
        assert 0.25 <= spacy.load(tmp_path / "fitted").get_pipe("ddi_relation").threshold <= 0.65


def test_it_can_be_sourced_renamed_and_frozen_beside_a_component_in_training(
    paths, tmp_path, shipped
):
    source = spacy.blank("en")
    source.add_pipe("ddi_relation")
    source.to_disk(tmp_path / "source")
    config = spacy.util.load_config(CONFIGS / "drugs.cfg")
    config["nlp"]["pipeline"].append("interactions")
    config["components"]["interactions"] = {
        "source": str(tmp_path / "source"),
        "component": "ddi_relation",
    }
    config["training"].update(frozen_components=["interactions"], max_steps=40, eval_frequency=40)
    config.to_disk(tmp_path / "config.cfg")
    train(tmp_path / "config.cfg", tmp_path / "out", overrides=paths)
    nlp, text = spacy.load(tmp_path / "out" / "model-last"), "digoxin interacts with lithium."
    assert nlp.get_pipe("ddi_drugs").labels == ("drug",)
    assert nlp(text)._.ddis == shipped(text)._.ddis != []
