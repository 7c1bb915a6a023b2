"""The text that is timed, and pipelines that have not yet seen it."""

import gc
import time
from functools import cached_property
from itertools import chain, zip_longest

import spacy
from baselines import stock_ner

from spacy_ddi.documents import Document, read_documents


def seconds(work, *args):
    """The processor time of a call."""
    start = time.process_time()
    work(*args)
    return time.process_time() - start


def count_words(documents):
    return sum(len(section.text.split()) for item in documents for section in item.sections)


def make_docs(nlp, documents):
    for document in documents:
        for section in document.sections:
            doc = nlp.make_doc(section.text)
            if document.subject:
                doc._.ddi_subject, doc._.ddi_section = document.subject, section.name
            yield doc


def annotate(nlp, documents):
    """From raw text to results that a program has read."""
    for doc in nlp.pipe(make_docs(nlp, documents)):
        for ddi in doc._.ddis:
            _ = ddi.drug1, ddi.drug2, ddi.sentence


class Sample:
    """Documents from each file in turn, up to a number of words. The first half only warms the
    caches, as the start of a long run does, and the second half is timed."""

    def __init__(self, paths, words):
        self.paths, self.limit = paths, words
        documents = self.read()
        sizes = [count_words([document]) for document in documents]
        middle, rest = 0, sum(sizes)
        while middle < len(sizes) - 1 and rest > sizes[middle]:
            middle, rest = middle + 1, rest - 2 * sizes[middle]
        self.early, self.timed = documents[:middle], documents[middle:]
        self.words = sum(sizes[middle:])

    def read(self):
        readers = [read_documents([path], on_notice=lambda _: None) for path in self.paths]
        documents, words = [], 0
        for item in chain.from_iterable(zip_longest(*readers)):
            if isinstance(item, Document):
                documents.append(item)
                if (words := words + count_words([item])) >= self.limit:
                    break
        return documents

    def pipeline(self, *components):
        nlp = spacy.blank("en")
        for name in components:
            nlp.add_pipe(name)
        annotate(nlp, self.early)
        gc.collect()  # what loading left
        return nlp

    def ner(self):
        nlp = stock_ner()
        with nlp.select_pipes(disable="ner"):  # only its tokenizer has a cache
            annotate(nlp, self.early)
        annotate(nlp, self.early[:1])
        return nlp

    @cached_property
    def annotated(self):
        """The timed text as Docs with the shipped models' drugs and interactions."""
        nlp = spacy.blank("en")
        nlp.add_pipe("ddi_drugs")
        nlp.add_pipe("ddi_relation")
        return list(nlp.pipe(make_docs(nlp, self.timed)))
