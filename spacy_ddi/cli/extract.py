"""`spacy-ddi extract`."""

import argparse

from spacy_ddi.errors import InputError
from spacy_ddi.schema import TYPES, subject_names

from .options import add_gpu_id, whole_number

HELP = "find interactions in files, and write rows, a per-pair summary or a report"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Exit status: 0 if all input was processed, 1 if some of it failed, "
        "2 if nothing was written."
    )
    add = parser.add_argument_group("input").add_argument
    add(
        "inputs",
        nargs="*",
        metavar="INPUT",
        help="a file, folder or archive, or - for standard input",
    )
    add("--text", action="append", default=[], help="a text to read in place of a file")
    add("--text-column", metavar="NAME", help="the column or JSON field that holds the text")
    add("--id-column", metavar="NAME", help="the column or JSON field that holds the id")
    add(
        "--subject",
        action="append",
        default=[],
        metavar="NAME",
        help="the drug that the input is about, where it does not say; repeat for further names",
    )
    add("--encoding", default="utf-8-sig", help="of text input, such as cp1252 (default: UTF-8)")

    add = parser.add_argument_group("output (default: a table on standard output)").add_argument
    add(
        "-o",
        "--output",
        action="append",
        default=[],
        metavar="FILE",
        help="rows (.jsonl .csv .tsv .xlsx .parquet), a report (.html) or annotated documents "
        "(.bioc.xml .bioc.json .pubtator); can be repeated",
    )
    add(
        "--pairs",
        action="append",
        default=[],
        metavar="FILE",
        help="a summary with one line for each pair of drugs, in a format of rows; - prints it",
    )
    add(
        "--non-interactions",
        action="append",
        default=[],
        metavar="FILE",
        help="the pairs that are said not to interact, in a format of rows; - prints them",
    )
    add("--merge-names", action="store_true", help="give rows the summary's drug names and ids")
    add("--vocabulary", metavar="FILE", help="merge names by this table, such as DrugBank's CSV")
    add("-q", "--quiet", action="store_true", help="show no progress and no final counts")

    add = parser.add_argument_group("filters").add_argument
    add(
        "--drug",
        action="append",
        default=[],
        metavar="NAME",
        help="keep rows with this drug, under any of its names; can be repeated",
    )
    add(
        "--type",
        action="append",
        default=[],
        type=str.lower,
        choices=TYPES,
        help="keep rows of this type; can be repeated",
    )
    add(
        "--min-score",
        type=_probability,
        default=0.0,
        metavar="P",
        help="keep rows scoring P or more",
    )

    add = parser.add_argument_group("model").add_argument
    add("--model", help="a saved or installed spaCy pipeline (default: the shipped model)")
    add(
        "--threshold",
        type=_probability,
        metavar="P",
        help="the model's own cut-off; lower finds more",
    )
    add("--drug-list", metavar="FILE", help="further names to recognise as drugs, one a line")

    machines = parser.add_argument_group("machines (a run that was stopped resumes by itself)")
    add = machines.add_mutually_exclusive_group().add_argument
    add(
        "-j",
        "--workers",
        type=whole_number(1),
        metavar="N",
        help="processes to use (default: one for each CPU, if the input is worth it)",
    )
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster, such as tcp://head:8786")
    add_gpu_id(machines.add_argument)


def _probability(text: str) -> float:
    try:
        if 0 <= (value := float(text)) <= 1:
            return value
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to 1, such as 0.8")


def run(args: argparse.Namespace) -> int:
    from spacy_ddi.batch.job import Job
    from spacy_ddi.batch.shards import extract_shards, read_shards
    from spacy_ddi.documents import Document, Section
    from spacy_ddi.documents.reading import checked_options
    from spacy_ddi.drugs.names import DrugNames, read_vocabulary
    from spacy_ddi.output import RowFilter, write_results
    from spacy_ddi.output.writing import TERMINAL, check_outputs, needs_text

    from .inputs import check_inputs
    from .progress import Progress

    if not args.inputs and not args.text:
        raise InputError('Give files or folders, - for standard input, or --text "...".')
    if not all(map(str.strip, args.text)):
        raise InputError("--text is empty.")
    subject = subject_names(args.subject)
    tables = [*args.pairs, *args.non_interactions]
    outputs = args.output or ([] if args.pairs or TERMINAL in tables else [TERMINAL])
    others = list(filter(None, (args.vocabulary, args.drug_list)))
    files = check_outputs(outputs, tables)
    check_inputs([*args.inputs, *others], files)
    vocabulary = read_vocabulary(args.vocabulary) if args.vocabulary else []
    names = DrugNames(vocabulary) if vocabulary or args.merge_names else None
    listed = read_vocabulary(args.drug_list) if args.drug_list else []
    only = RowFilter(drugs=args.drug, labels=args.type, min_score=args.min_score, names=names)

    job = Job(
        model=args.model,
        threshold=args.threshold,
        drug_list=tuple(name for entry in listed for name in (entry.name, *entry.synonyms)),
        subject=subject,
        gpu_id=args.gpu_id,
        keeps_text=needs_text(outputs),
    )
    texts = [Document("text", str(n), (Section("", t),)) for n, t in enumerate(args.text, 1)]
    options = checked_options(args.text_column, args.id_column, args.encoding)
    with (
        Progress(quiet=args.quiet, prints_rows=TERMINAL in outputs) as progress,
        extract_shards(
            read_shards(args.inputs, options, texts),
            job,
            outputs=files,
            workers=args.workers,
            scheduler=args.scheduler,
            note=progress.note,
        ) as results,
    ):
        totals = write_results(
            progress.follow(results),
            outputs,
            pairs=args.pairs,
            non_interactions=args.non_interactions,
            only=only,
            names=names,
        )
        for drug in only.unmatched_drugs:
            progress.note(f"no interaction that was found involves {drug!r}")
        progress.finish(totals)
    return 1 if totals.failures else 0
