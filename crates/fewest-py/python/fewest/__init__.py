"""The fewest moves from a start to a goal, with the plan, or the reason that no plan exists.

>>> import fewest
>>> puzzle = fewest.Puzzle(start="B.B/.../W.W", goal="W.W/.../B.B", moves="knight")
>>> answer = fewest.solve(puzzle, time_limit=5)
>>> answer.status, answer.cost
('optimal', 16)
>>> fewest.check(puzzle, answer).ruling
'verified'
"""

from ._answer import Answer, Reason, Repeat
from ._check import Report, check
from ._explore import Exploration, explore
from ._generate import generate
from ._inspect import Inspection, inspect
from ._many import solve_many
from ._move import Move
from ._native import VERSION as _VERSION
from ._puzzle import Puzzle, load, load_all, loads
from ._schedule import Schedule, Timing
from ._solve import solve
from ._traffic import Traffic

__version__ = _VERSION
__all__ = [
    "Answer",
    "Exploration",
    "Inspection",
    "Move",
    "Puzzle",
    "Reason",
    "Repeat",
    "Report",
    "Schedule",
    "Timing",
    "Traffic",
    "check",
    "explore",
    "generate",
    "inspect",
    "load",
    "load_all",
    "loads",
    "solve",
    "solve_many",
]
