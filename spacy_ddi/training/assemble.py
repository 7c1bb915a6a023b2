"""Turn trained pipelines into products: `python -m spacy_ddi.training.assemble`."""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import spacy
from spacy.cli.package import package

from .. import __version__
from ..nets.wrapper import nets
from ..pipeline.base import WEIGHTS, ShippedPipe
from .command import run
from .evaluate import component


def wheel(model: Path, output: Path, name: str = "ddi_cnn", plugin: Path = Path()) -> None:
    """Build MODEL, behind the recogniser, as a wheel in OUTPUT, beside a wheel of --plugin."""
    nlp = spacy.load(model)
    if not component(nlp, "ddi_drugs"):
        nlp.add_pipe("ddi_drugs", first=True)
    nlp.meta.update(
        description="Finds drug-drug interactions. Finding none does not mean that drugs are safe.",
        license="CC BY-NC 4.0",  # of the corpus behind the recogniser
        spacy_version=">=3.8.21,<3.9",
        requirements=[f"spacy-ddi>={__version__}"],
    )
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        nlp.to_disk(Path(scratch, "model"))
        package(
            Path(scratch, "model"),
            Path(scratch),
            name=name,
            version=__version__,
            create_sdist=False,
        )
        # The plugin is not on PyPI, so the pipeline installs only beside its wheel.
        for source in (Path(scratch, f"{nlp.lang}_{name}-{__version__}"), plugin):
            build = ["build", "--wheel", "--no-isolation", "--outdir", str(output), str(source)]
            subprocess.run([sys.executable, "-m", *build], check=True, stdout=subprocess.DEVNULL)
    print("To install: pip install", *sorted(output.glob(f"*-{__version__}-*.whl")))


def ship(model: Path) -> None:
    """Make MODEL's components the package's own weights, rounded to half precision."""
    for _, pipe in spacy.load(model).pipeline:
        if isinstance(pipe, ShippedPipe):
            for _, net in nets(pipe.model):
                net.round_to_half()
            pipe.cfg["shipped"] = True
            pipe.to_disk(WEIGHTS / pipe.shipped)


def screen(model: Path) -> None:
    """Make MODEL's classifier the screen in front of the package's own."""
    (WEIGHTS / "screen").mkdir(exist_ok=True)
    component(spacy.load(model), "ddi_relation").model.to_disk(WEIGHTS / "screen" / "model")


def vote(models: Path, output: Path) -> None:
    """Write a pipeline to OUTPUT that averages the classifiers of those in the folder MODELS."""
    loaded = {path.name: spacy.load(path) for path in sorted(models.iterdir())}
    members = {
        name: nlp.config.interpolate()["components"]["ddi_relation"]["model"]
        for name, nlp in loaded.items()
    }
    nlp = spacy.blank("en")
    model = {"@architectures": "spacy_ddi.Vote.v1", "rule": "mean", "*": members}
    pipe: Any = nlp.add_pipe("ddi_relation", config={"model": model})
    for member, source in zip(pipe.model.layers, loaded.values(), strict=True):
        member.from_bytes(component(source, "ddi_relation").model.to_bytes())
        pipe.cfg = component(source, "ddi_relation").cfg
    nlp.to_disk(output)


if __name__ == "__main__":
    run(wheel, ship, screen, vote)
