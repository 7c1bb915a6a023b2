"""`spacy-ddi finetune`."""

import argparse
from pathlib import Path

from .options import add_gpu_id

HELP = "train the model further on the decisions exported from a report"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("decisions", type=Path, metavar="DECISIONS", help="the exported .jsonl")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="DIR",
        help="folder for the new pipeline, to be given to `extract --model`",
    )
    parser.add_argument("--model", help="the pipeline to start from (default: the shipped model)")
    add_gpu_id(parser.add_argument)


def run(args: argparse.Namespace) -> int:
    from spacy_ddi.devices import use_gpu
    from spacy_ddi.training.finetune import finetune

    use_gpu(args.gpu_id)
    print(finetune(args.decisions, args.output, base=args.model))
    return 0
