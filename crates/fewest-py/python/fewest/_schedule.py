"""A plan in time, and the exact decimals that lengths and times are."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple, TypeAlias

Amount: TypeAlias = int | Decimal


def amount(number: int, decimals: int) -> Amount:
    """The library counts lengths in thousandths."""
    if decimals == 0:
        return number
    whole, fraction = divmod(abs(number), 10**decimals)
    return Decimal(f"{'-' if number < 0 else ''}{whole}.{fraction:0{decimals}}".rstrip("0"))


def length(thousandths: int | None) -> Decimal | None:
    return None if thousandths is None else Decimal(amount(thousandths, 3))


class Timing(NamedTuple):
    """When one move is made, and which earlier moves it waits for, by their indices in the plan.

    Where only cells are held, `after` is the last earlier move out of its target, or None. Where the puzzle has a
    clearance or a zone, `after` is a list, which may be empty. Pieces that each wait for those moves to end, and for
    their own last one, never collide or deadlock, however late they run. A wait at a stop comes after `end`.
    """

    start: Amount
    end: Amount
    after: list[int] | int | None


@dataclass(frozen=True)
class Schedule:
    """When the moves of a plan are made, if the pieces move at once.

    Times are `Decimal` where lanes have lengths or speed limits, or where a speed or a wait gives fractions.

    Attributes:
        makespan: The last arrival. A piece arrives when its last move and its last wait are over.
        arrivals: The sum of the pieces' arrivals.
        makespan_bound: No schedule has a smaller makespan.
        arrivals_bound: No schedule has a smaller sum of arrivals.
        no_follow: Whether a move waits for the end of the move that frees its target, and not only for its start.
        times: One for each move of the answer's `plan`.
    """

    makespan: Amount
    arrivals: Amount
    makespan_bound: Amount
    arrivals_bound: Amount
    no_follow: bool
    times: list[Timing] = field(repr=False)
