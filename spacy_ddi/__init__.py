"""Find drug-drug interactions in drug labels and papers with spaCy."""

__version__ = "0.2.0"
