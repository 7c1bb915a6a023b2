"""The entry points. Every `spacy.blank` imports this module, so it imports nothing heavy."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.util import registry
from thinc.api import Model

from .. import extensions  # noqa: F401  (registers doc._.ddis)
from ..candidates.filters import FILTERS
from ..candidates.views import View, folded_view, paper_view
from ..classifiers.neural.classifier import PairClassifier, neural_classifier
from ..classifiers.neural.cnn import PairCNN
from ..classifiers.neural.screen import screen_model
from ..classifiers.neural.transformer import PairTransformer
from ..drugs.tagger import DrugTagger, tagger_model
from ..schema import DRUG_LABELS
from ..training import registered  # noqa: F401  (the readers, batchers and optimizer)
from . import ensemble_architectures  # noqa: F401  (the kernels and the vote)
from .drugs import DrugRecogniser
from .relation import RelationExtractor
from .scorers import score_drugs, score_interactions


@Language.factory(
    "ddi_relation",
    assigns=["doc._.ddis", "doc._.ddi_inferred", "doc._.ddi_non_interactions"],
    retokenizes=True,
    default_config={
        "model": {"@architectures": "spacy_ddi.PairCNN.v1"},
        "drug_labels": list(DRUG_LABELS),
        "filters": dict.fromkeys(FILTERS, True),
        "threshold": None,
        "max_drugs": 200,
        "scorer": {"@scorers": "spacy_ddi.interaction_scorer.v1"},
    },
    default_score_weights={
        "ddi_p": 0.0,
        "ddi_r": 0.0,
        "ddi_f": 0.0,
        "ddi_capped_f": 1.0,
        "ddi_macro_f": None,
        "ddi_detection_f": None,
        "ddi_per_type": None,
    },
)
def make_ddi_relation(
    nlp: Language,
    name: str,
    model: Model,
    drug_labels: list[str],
    filters: dict[str, bool],
    threshold: float | None,
    max_drugs: int,
    scorer: Callable | None,
) -> RelationExtractor:
    return RelationExtractor(
        nlp,
        model,
        name,
        drug_labels=drug_labels,
        filters=filters,
        threshold=threshold,
        max_drugs=max_drugs,
        scorer=scorer,
    )


@Language.factory(
    "ddi_drugs",
    assigns=["doc.ents", "token.ent_iob", "token.ent_type"],
    retokenizes=True,
    default_config={
        "model": {"@architectures": "spacy_ddi.DrugTagger.v1"},
        "names": [],
        "scorer": {"@scorers": "spacy_ddi.drug_scorer.v1"},
    },
    default_score_weights={
        "drugs_p": 0.0,
        "drugs_r": 0.0,
        "drugs_f": 0.5,
        "drugs_untyped_f": 0.5,
        "drugs_per_type": None,
    },
)
def make_ddi_drugs(
    nlp: Language, name: str, model: Model, names: Any, scorer: Callable | None
) -> DrugRecogniser:
    return DrugRecogniser(nlp.vocab, model, name, names=names, scorer=scorer)


@registry.architectures("spacy_ddi.PairCNN.v1")
def make_cnn(
    view: View | None = None,
    word_width: int = 100,
    position_width: int = 10,
    context_layers: int = 2,
    context_width: int = 96,
    filters: int = 96,
    filter_widths: list[int] = [3],  # noqa: B006  (a config has lists)
    pool_pieces: bool = True,
    max_norm: float | None = None,
    word_dropout: float = 0.03,
    vectors: str | None = None,
    max_words: int = 14_000,
) -> PairClassifier:
    """The defaults are those of the shipped weights."""
    net = PairCNN(
        word_width=word_width,
        position_width=position_width,
        context_layers=context_layers,
        context_width=context_width,
        filters=filters,
        filter_widths=filter_widths,
        pool_pieces=pool_pieces,
        max_norm=max_norm,
        word_dropout=word_dropout,
        vectors=vectors,
        max_words=max_words,
    )
    return neural_classifier(net, view or folded_view)


@registry.architectures("spacy_ddi.Screen.v1")
def make_screen(vectors: str | None = None) -> PairClassifier:
    return screen_model(vectors)


@registry.architectures("spacy_ddi.PairTransformer.v1")
def make_transformer(encoder: str) -> PairClassifier:
    return neural_classifier(PairTransformer(encoder=encoder), folded_view)


@registry.architectures("spacy_ddi.DrugTagger.v1")
def make_tagger(
    word_width: int = 32,
    width: int = 80,
    dilations: list[int] = [1, 4, 2],  # noqa: B006
    vectors: str | None = None,
    lexicon: str | None = None,
    max_words: int = 24_000,
) -> Model:
    """The defaults are those of the shipped weights."""
    net = DrugTagger(
        word_width=word_width,
        width=width,
        dilations=dilations,
        vectors=vectors,
        lexicon=lexicon,
        max_words=max_words,
    )
    return tagger_model(net)


@registry.misc("spacy_ddi.paper_view.v1")
def make_paper_view() -> View:
    return paper_view


@registry.misc("spacy_ddi.folded_view.v1")
def make_folded_view() -> View:
    return folded_view


@registry.scorers("spacy_ddi.interaction_scorer.v1")
def make_interaction_scorer() -> Callable:
    return score_interactions


@registry.scorers("spacy_ddi.drug_scorer.v1")
def make_drug_scorer() -> Callable:
    return score_drugs
