"""An answer: a plan, a bound and a reason."""

from __future__ import annotations

import json
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias

from . import _native
from ._drawing import Drawable
from ._move import Move
from ._puzzle import Puzzle
from ._schedule import Amount, Schedule, Timing, amount, length

Status: TypeAlias = Literal["optimal", "feasible", "impossible", "unknown"]
Count: TypeAlias = Literal["moves", "runs", "length", "pushes"]
Stop: TypeAlias = Literal["time", "memory", "interrupt", "gap"]


class Repeat(NamedTuple):
    """`moves` are made `times` times, with all their cells shifted by `shift` more each time after the first.

    Only plans on the line, the plane and open rectangles have repeats.
    """

    times: int
    shift: Any
    moves: list[Move]


@dataclass(frozen=True)
class Reason:
    """Why a bound holds, or why no plan exists. `str` gives its text.

    Attributes:
        kind: The kind of evidence. Which one a puzzle gets may change between releases.
        text: One or two sentences for people.
        evidence: What `check` tests, exactly as the JSON answer has it.
    """

    kind: str
    text: str
    evidence: dict[str, Any]

    def __str__(self) -> str:
        return self.text


class Answer(Drawable):
    """What `solve` found. `str` gives the text that the command line prints."""

    _seconds: float | None = None

    def __init__(self, puzzle: Puzzle, native: _native.Answer, seconds: float | None = None) -> None:
        self._puzzle, self._native, self._seconds = puzzle, native, seconds

    @property
    def seconds(self) -> float | None:
        """The time that it took; from `solve_many`, the time since the answer before. None once it was pickled."""
        return self._seconds

    @property
    def puzzle(self) -> Puzzle:
        """The puzzle that was solved."""
        return self._puzzle

    @property
    def status(self) -> Status:
        """`"optimal"`; `"feasible"`, a plan that costs more than the bound; `"impossible"`; or `"unknown"`."""
        return self._native.status

    @property
    def cost(self) -> Amount | None:
        """The cost of the best plan, or None if none was found. A length is a `Decimal`."""
        return self._amount(self._native.cost)

    @property
    def lower_bound(self) -> Amount | None:
        """No plan costs less than this. None if no plan exists."""
        return self._amount(self._native.lower_bound)

    def _amount(self, number: int | None) -> Amount | None:
        return None if number is None else amount(number, 3 if self.count == "length" else 0)

    @property
    def count(self) -> Count:
        """The unit of `cost` and `lower_bound`."""
        return self._native.count

    @property
    def clearance(self) -> Decimal | None:
        """The least distance between two vehicles' centres that the answer keeps.

        It is 0 where the puzzle has zones and no clearance, and None where only cells are held.
        """
        return length(self._native.clearance)

    @property
    def stopped(self) -> Stop | None:
        """The limit that ended the work before it was settled."""
        return self._native.stopped

    @property
    def method(self) -> str:
        """The method's name. Which one a puzzle gets may change between releases."""
        return self._native.method

    @cached_property
    def plan(self) -> list[Move | Repeat] | None:
        """The moves, in order. None if no plan was found, or none was asked for."""
        if not self._native.has_plan:
            return None
        return self._native.plan(self._puzzle._own_move if self._puzzle._names else Move, Repeat)

    @cached_property
    def schedule(self) -> Schedule | None:
        """The plan in time. None if no plan was found, or no schedule was asked for."""
        if (parts := self._native.schedule()) is None:
            return None
        figures, no_follow, decimals, times = parts
        makespan, arrivals, makespan_bound, arrivals_bound = (amount(figure, decimals) for figure in figures)
        keeps_apart = self._native.clearance is not None
        timings = [
            Timing(amount(start, decimals), amount(end, decimals), after if keeps_apart else next(iter(after), None))
            for start, end, after in times
        ]
        return Schedule(makespan, arrivals, makespan_bound, arrivals_bound, no_follow, timings)

    @cached_property
    def reason(self) -> Reason:
        """Why the bound holds, or why no plan exists."""
        evidence = json.loads(self._native.reason_json())
        return Reason(evidence.pop("kind"), evidence.pop("text"), evidence)

    def to_json(self) -> str:
        """The line that `fewest solve --json` prints, which `fewest check` and `fewest show` read."""
        return self._native.to_json()

    def to_csv(self) -> str:
        """What `fewest solve --format csv` prints. Raises `ValueError` unless there is a plan with a schedule."""
        if self.schedule is None or not self._native.has_plan:
            raise ValueError("only a plan with a schedule has a CSV; solve with `schedule=True`")
        return self._native.to_csv(self._puzzle._native) + "\n"

    def to_lurd(self) -> str:
        """The line that `fewest solve --format lurd` prints. Raises `ValueError` unless one pusher makes all moves."""
        if self.cost is not None and not self._native.has_plan:
            raise ValueError("only a plan has LURD; solve without `plan=False`")
        return self._native.to_lurd(self._puzzle._native)

    def _draw(self, *, as_html: bool) -> str:
        return self._native.draw(self._puzzle._native, as_html)

    def _has_motion(self) -> bool:
        return self._native.has_plan and self.cost != 0

    def __str__(self) -> str:
        return self._native.to_text(self._puzzle._native)

    def __repr__(self) -> str:
        return f"<fewest.Answer: {self._native.headline()}>"

    def __eq__(self, other: object) -> bool:
        return self.__getstate__() == other.__getstate__() if isinstance(other, Answer) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.to_json())

    def __getstate__(self) -> tuple[Puzzle, str]:
        return self._puzzle, self.to_json()

    def __setstate__(self, state: tuple[Puzzle, str]) -> None:
        self._puzzle = state[0]
        self._native = _native.Answer.read(self._puzzle._native, state[1].encode(), is_users=False)
