"""The keys `stops`, `ready` and `speed`, and what a move says besides its two cells."""

import copy
import pickle
from decimal import Decimal

import networkx as nx
import pytest
from support import EXAMPLES

import fewest
from fewest import Move, Puzzle

ERRAND = {"start": "v...", "goal": "v...", "stops": {"v": [{"at": (2, 0), "wait": 5}, "d1"]}}


def test_waits_and_speeds_change_the_times_and_not_the_cost():
    whole = fewest.solve(Puzzle(**ERRAND, ready={"v": 2}, speed=0.5), schedule=True)
    assert (whole.cost, whole.schedule.makespan, type(whole.schedule.makespan)) == (6, 19, int)
    assert [move.stops for move in whole.plan] == [None, 1, 2, None, None, None]
    assert [timing.start for timing in whole.schedule.times] == [2, 4, 11, 13, 15, 17]
    assert whole.to_csv().splitlines()[:3:2] == [
        "move,piece,from_x,from_y,to_x,to_y,start,end,after,stops",
        "1,v,1,0,2,0,4,6,,1",
    ]
    fine = fewest.solve(Puzzle(**ERRAND, speed={"v": 3}), schedule=True)
    assert (fine.cost, fine.schedule.makespan) == (6, Decimal("7.004"))
    assert fewest.check(fine.puzzle, fine)


@pytest.mark.parametrize("name", ["orders.toml", "by-way-of.toml"])
def test_a_plan_with_stops_is_played_move_by_move_and_pickled(name):
    puzzle = fewest.load(EXAMPLES / name)
    answer = fewest.solve(puzzle, schedule=True)
    again = pickle.loads(pickle.dumps(answer))
    assert again.puzzle == puzzle and again.schedule == answer.schedule
    assert [move.stops for move in again.plan] == [move.stops for move in answer.plan]
    for move in answer.plan:
        assert not puzzle.is_solved
        puzzle = pickle.loads(pickle.dumps(puzzle.after(move)))
    assert puzzle.is_solved


def test_after_keeps_the_stops_made():
    puzzle = Puzzle(start="v..", goal="v..", stops={"v": ["b1"]})
    assert not puzzle.is_solved and puzzle.legal_moves()[0].stops == 1
    there = puzzle.after(("a1", "b1"))
    assert fewest.solve(there).cost == 1 and there.after(("b1", "a1")).is_solved


def test_stops_take_the_nodes_of_a_graph():
    stops = {"v": [(1, 1), {"any_of": [(0, 2), (2, 0)], "wait": 2}, {"at": "dock"}]}
    trip = {"start": {"v": (0, 0)}, "goal": {"v": "?"}, "stations": {"dock": [(2, 1)]}}
    puzzle = Puzzle(board=nx.grid_2d_graph(3, 3), stops=stops, **trip)
    plan = fewest.solve(puzzle).plan
    assert [(move.target, move.stops) for move in plan if move.stops] == [((1, 1), 1), ((2, 0), 2), ((2, 1), 3)]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"stops": {"v": ["h8"]}}, "stop 1 of `v` is no cell"),
        ({"stops": {"v": [{"at": "b1", "wait": -1}]}}, "negative"),
        ({"speed": 0}, "above 0"),
        ({"ready": {"w": 1}}, "no such piece"),
    ],
)
def test_bad_trips_are_refused_by_name(keys, message):
    with pytest.raises(ValueError, match=message):
        Puzzle(**ERRAND | keys)


def test_a_move_has_its_effects_as_attributes_and_stays_a_triple():
    pegs = Puzzle(start="oo.o.", goal="....o", moves={"jump": (0, 1), "capture": True, "chain": True})
    (chain,) = fewest.solve(pegs).plan
    assert tuple(chain) == ("o", (0, 0), (4, 0))
    assert (chain.via, chain.captures, chain.pushes, chain.stops) == ([(2, 0)], [(1, 0), (3, 0)], [], None)
    assert repr(chain).endswith("target=(4, 0), via=[(2, 0)], captures=[(1, 0), (3, 0)])")
    for copied in (pickle.loads(pickle.dumps(chain)), copy.deepcopy(chain), chain._replace(piece="o")):
        assert repr(copied) == repr(chain) and pegs.after(copied).is_solved
    with pytest.raises(ValueError, match="illegal"):
        pegs.after(Move("o", (0, 0), (4, 0), via=[(1, 0)]))

    box = Puzzle(start="PB.", goal=".PB", moves={"P": "push", "B": "none"})
    assert [move.pushes for move in box.legal_moves()] == [[(1, 0)]]
