from ..command import run
from .drugs import drugs
from .gather import gather
from .score import score
from .split import split
from .teachers import answers, student, teacher

run(split, drugs, gather, teacher, answers, student, score)
