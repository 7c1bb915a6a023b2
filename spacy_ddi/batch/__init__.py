"""Run a pipeline over documents. See docs/extract.md and docs/scale.md.

Importing this does not import spaCy: a process that only hands out work does without it.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .extraction import extract
    from .loading import load_pipeline

__all__ = ["extract", "load_pipeline"]

_MODULES = {"extract": "extraction", "load_pipeline": "loading"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULES[name]}", __name__), name)
