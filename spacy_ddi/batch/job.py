"""All that a shard's results depend on, apart from its content."""

import hashlib
import os
import sys
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import spacy_ddi
from spacy_ddi.documents.files import walk

Fingerprint = tuple[tuple[str, str], ...]  # names, each with its version or digest

_LIBRARIES = ("spacy", "thinc", "torch", "numpy", "lxml", "drug-named-entity-recognition")
_MODEL_LIBRARIES = ("scispacy", "transformers", "scikit-learn")


@dataclass(frozen=True)
class Job:
    """The settings of a run. Results hold their documents' text only if it `keeps_text`."""

    model: str | None = None
    threshold: float | None = None
    drug_list: tuple[str, ...] = ()
    subject: tuple[str, ...] = ()
    gpu_id: int = -1
    keeps_text: bool = False

    def model_files(self) -> list[Path]:
        """Those of the model's folder or package. Loading it reports one that is missing."""
        if self.model is None:
            return []
        if os.path.isdir(self.model):
            return _files(self.model)
        spec = find_spec(self.model) if self.model.isidentifier() else None
        return _files(os.path.dirname(spec.origin)) if spec and spec.origin else []

    def fingerprint(self) -> Fingerprint:
        """The software and the model that this machine has for the job."""
        libraries = _LIBRARIES + (_MODEL_LIBRARIES if self.model else ())
        return (
            ("Python", "{}.{}".format(*sys.version_info)),
            ("spacy-ddi", spacy_ddi.__version__),
            ("spacy-ddi's files", _digest(_files(spacy_ddi.__path__[0]))),
            *((name, _version(name)) for name in libraries),
            ("the model's files", _digest(self.model_files())),
        )


def _files(folder: str) -> list[Path]:
    files = (Path(file) for file in walk(folder) if isinstance(file, str))
    return [file for file in files if file.parent.name != "__pycache__"]


def _digest(files: list[Path]) -> str:
    digest = hashlib.sha256()
    for path in files:
        with path.open("rb") as file:
            digest.update(os.fsencode(path.name) + hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16] if files else "none"


def _version(library: str) -> str:
    """Without a build's mark, such as torch's "+cpu"."""
    from importlib import metadata

    with suppress(metadata.PackageNotFoundError):
        return metadata.version(library).partition("+")[0]
    return "none"
