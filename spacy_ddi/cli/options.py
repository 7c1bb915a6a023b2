"""Options that commands share."""

import argparse
from collections.abc import Callable
from contextlib import suppress


def add_gpu_id(add: Callable[..., object]) -> None:
    add(
        "--gpu-id",
        type=whole_number(-1),
        default=-1,
        metavar="N",
        help="the GPU to use, counted from 0 (default: -1, the CPU)",
    )


def whole_number(least: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        with suppress(ValueError):
            if int(text) >= least:
                return int(text)
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of {least} or more")

    return parse
