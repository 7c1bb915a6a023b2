from ..command import run
from .drugs import drugs
from .gather import gather
from .score import score
from .split import split
from .train import train

run(split, drugs, gather, train, score)
