"""Every stage and interface beside its baseline, on one thread, as a Markdown table.

    python benchmarks/speed.py --abstracts FILE... --labels FILE... [--only PART...]

FILE is anything that `spacy-ddi extract` reads. docs/speed.md gives the method.
"""

import argparse
import sys
from collections import defaultdict
from contextlib import redirect_stdout

import torch
from samples import Sample
from timings import PARTS

KINDS = ("abstracts", "labels")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for kind in KINDS:
        parser.add_argument(f"--{kind}", nargs="+", metavar="FILE")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--words", type=int, default=400_000, help="of each kind; half are timed")
    args = vars(parser.parse_args())
    samples = {kind: Sample(args[kind], args["words"]) for kind in KINDS if args[kind]}
    if not samples or not all(sample.words for sample in samples.values()):
        parser.error("give --abstracts or --labels, with files that hold text")
    torch.set_num_threads(1)
    rows = defaultdict(dict)
    for kind, sample in samples.items():
        rows["Timed"][kind] = f"{sample.words:,} words, {len(sample.timed):,} documents"
    with redirect_stdout(sys.stderr):  # progress
        for part in args["only"]:
            for kind, sample in samples.items():
                for name, value in PARTS[part](sample):
                    rows[name][kind] = value
                    print(f"{name} ({kind}): {value}")
    print(f"| | {' | '.join(map(str.title, samples))} |\n|---|{'---|' * len(samples)}")
    for name, values in rows.items():
        print(f"| {name} | {' | '.join(values.get(kind, '') for kind in samples)} |")


if __name__ == "__main__":
    main()
