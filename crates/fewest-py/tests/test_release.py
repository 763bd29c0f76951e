"""What earlier versions pickled. Each file in `release/` was written by its version, and never changes."""

import json
import pickle
from decimal import Decimal
from pathlib import Path

import pytest
from support import ROOT

import fewest

STORED = ROOT / "crates/fewest/tests/release/stored"


def pickled_by(version):
    return pickle.loads((Path(__file__).with_name("release") / f"{version}.pickle").read_bytes())


@pytest.fixture(scope="module")
def second():
    return pickled_by("0.2.0")


def test_pickles_of_the_first_release_open_whole_and_verify():
    stored = pickled_by("0.1.0")
    assert stored["every key"] == fewest.load(STORED / "every-key.toml")
    assert stored["graph"].title == "On a graph"
    for name, cost in [("graph answer", 6), ("every key answer", 3), ("repeats", 5 * 10**22)]:
        answer = stored[name]
        assert answer.cost == fewest.solve(answer.puzzle).cost == cost
        assert fewest.check(answer.puzzle, answer)
    assert stored["graph answer"].plan[-1].target in [(0, 0), (1, 2)]
    assert stored["plan"] == stored["repeats"].plan
    assert stored["reason"].evidence == stored["graph answer"].reason.evidence
    assert stored["report"] == fewest.check(stored["graph"], stored["graph answer"])
    assert repr(stored["report"]) == "Report(plan='verified', bound='verified', impossible=None)"
    assert stored["exploration"] == fewest.explore(stored["graph"])


def test_puzzles_with_each_key_open_as_their_files_do(second):
    rows = map(json.loads, (STORED / "0.2.0.jsonl").read_text().splitlines())
    files = {row["name"]: row["puzzle"] for row in rows}
    for name, answer in second["answers"].items():
        assert answer.puzzle == fewest.loads(files[name]), name
        assert answer.cost == fewest.solve(answer.puzzle).cost, name
        assert fewest.check(answer.puzzle, answer), name
    assert len(second["answers"]) == 18
    assert second["answers"]["pattern with one place"].cost == 1


def test_what_no_file_states_is_kept(second):
    assert second["graph"].plan == [("cart", (0, 0), (1, 0)), ("cart", (1, 0), "bay")]
    assert second["graph"].puzzle.to_networkx().nodes["bay"]["xy"] == (1, 1)
    assert {move.piece for move in second["open run"].legal_moves()} == {"a", "b"}
    assert second["no goal"].goal is None
    assert second["scenario"] == fewest.load(STORED / "small.scen")


def test_schedules_reports_and_explorations_are_kept(second):
    timed = second["timed"]
    assert (timed.schedule, timed.plan) == (second["schedule"], second["plan"])
    assert (timed.schedule.makespan, timed.schedule.no_follow) == (Decimal("12.75"), True)
    assert [(move.lane, move.leaves) for move in second["plan"]] == [(None, False)] * 3
    assert second["report"].schedule == fewest.check(timed.puzzle, timed).schedule == "verified"
    assert second["exploration"] == fewest.explore(timed.puzzle, from_goal=True, solutions=2)


def test_a_schedule_in_which_two_pieces_meet_on_an_exit_opens_and_is_false(second):
    answer = second["meeting on an exit"]
    report = fewest.check(answer.puzzle, answer)
    assert (answer.schedule.makespan, report.plan, report.schedule) == (1, "verified", "false")
