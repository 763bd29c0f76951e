"""`solve`, `check` and `explore` give what the program gives, in Python's own values."""

import json
import pickle

import pytest
from support import ENDLESS, EXAMPLES, EXPECTED, GUARINI, printed_json, run

import fewest
from fewest import Move, Puzzle, Repeat

# The examples that are quick even in a build that is not optimised.
QUICK = """eight-puzzle far-checkers guarini guarini-crossed guarini-runs lodging-house loyd narrow-bishop pocket
    six-frogs six-knights six-knights-peaceful toads-and-frogs tricky-six wait-to-cross"""


@pytest.mark.parametrize("name", [f"{name}.toml" for name in QUICK.split()])
def test_examples_are_solved_checked_and_pickled(name):
    puzzle = pickle.loads(pickle.dumps(fewest.load(EXAMPLES / name)))
    answer = fewest.solve(puzzle, time_limit=None)
    if EXPECTED[name] == "impossible":
        assert (answer.status, answer.cost, answer.lower_bound, answer.plan) == ("impossible", None, None, None)
    else:
        assert (answer.status, answer.cost, answer.lower_bound) == ("optimal", *[int(EXPECTED[name])] * 2)
        assert fewest.check(puzzle, answer.plan).plan == "verified"
    copy = pickle.loads(pickle.dumps(answer))
    assert copy == answer and hash(copy) == hash(answer)
    assert (copy.plan, copy.reason, str(copy), copy.puzzle) == (answer.plan, answer.reason, str(answer), puzzle)


def test_an_answer_is_the_programs():
    answer, text = fewest.solve(Puzzle(**GUARINI), threads=1), json.dumps(GUARINI)
    theirs = printed_json("solve", "-", "--threads", 1, stdin=text)
    assert json.loads(answer.to_json()) == theirs | {"file": None}
    assert str(answer) + "\n" == run("solve", "-", "--threads", 1, stdin=text).stdout
    assert answer.plan == [Move(move["piece"], tuple(move["from"]), tuple(move["to"])) for move in theirs["plan"]]
    assert {"kind": answer.reason.kind, "text": str(answer.reason), **answer.reason.evidence} == theirs["reason"]
    assert (answer.count, answer.stopped, answer.method) == ("moves", None, theirs["method"])


def test_a_plan_can_be_left_out():
    answer = fewest.solve(Puzzle(**GUARINI), plan=False)
    assert (answer.cost, answer.plan) == (16, None)
    assert fewest.solve(Puzzle(start="A.", goal="A.")).plan == []


@pytest.mark.parametrize("digits", [3, 17, 30, 5000])
def test_integers_of_any_size(digits):
    far = 10**digits
    puzzle = Puzzle(board="line", moves="mirror", start={"o": (0, 1, far)}, goal={"o": (far - 2, far - 1, far)})
    answer = pickle.loads(pickle.dumps(fewest.solve(puzzle)))
    assert type(answer.cost) is int and answer.cost == answer.lower_bound == far - 2
    assert sum(entry.times * len(entry.moves) if isinstance(entry, Repeat) else 1 for entry in answer.plan) == far - 2
    assert fewest.check(puzzle, answer) and fewest.check(puzzle, answer.plan)
    leap = fewest.solve(Puzzle(board="plane", moves="rook", start={"R": (0, -far)}, goal={"R": (far, -far)}))
    assert leap.plan == [Move("R", (0, -far), (far, -far))]


def test_any_iterable_is_a_list():
    goal = {7: [(0, 1), (1, 1)]}
    puzzles = [
        Puzzle(board="2x2", start={"7": cells}, goal=goal) for cells in ({(1, 0), (0, 0)}, zip(range(2), [0, 0]))
    ]
    assert puzzles[0] == puzzles[1] == Puzzle(board="2x2", start={7: ["a2", "b2"]}, goal=goal)
    assert len({*puzzles, Puzzle(**GUARINI)}) == 2


def test_limits_give_the_best_so_far():
    answer = fewest.solve(Puzzle(**ENDLESS), time_limit=0.2)
    assert answer.stopped == "time" and answer.status in ("feasible", "unknown")
    found = fewest.explore(Puzzle(**ENDLESS), memory_limit=4, time_limit=None)
    assert (found.stopped, found.complete, found.reachable, found.layers[:3]) == ("memory", False, None, [1, 2, 4])


def test_check_takes_an_answer_in_every_form(tmp_path):
    puzzle = Puzzle(**GUARINI)
    answer = fewest.solve(puzzle)
    (tmp_path / "answer.json").write_text(answer.to_json())
    for form in (answer, answer.to_json(), str(answer), json.loads(answer.to_json()), tmp_path / "answer.json"):
        report = pickle.loads(pickle.dumps(fewest.check(puzzle, form)))
        assert report and (report.plan, report.bound, report.impossible) == ("verified", "verified", None)
    assert fewest.check(puzzle, [(move.source, move.target) for move in answer.plan]).plan == "verified"


def test_check_finds_what_is_false():
    puzzle = Puzzle(**GUARINI)
    answer = fewest.solve(puzzle)
    short = fewest.check(puzzle, answer.plan[:-1])
    assert not short and short.ruling == short.plan == "false" and short.details["plan"] in str(short)
    assert fewest.check(puzzle, {"status": "impossible"}).impossible == "false"
    assert fewest.check(Puzzle(**GUARINI | {"goal": "W.B/.../B.W"}), answer).plan == "false"
    unchecked = fewest.check(Puzzle(**ENDLESS), {"status": "unknown", "lower_bound": 1000}, time_limit=0)
    assert not unchecked and unchecked.ruling == "not checked"


def test_explore_is_the_programs():
    found, theirs = fewest.explore(Puzzle(**GUARINI)), printed_json("explore", "-", stdin=json.dumps(GUARINI))
    for key in theirs.keys() - {"format", "file"}:
        assert json.loads(json.dumps(getattr(found, key))) == theirs[key], key
    assert found.reachable == 280 and pickle.loads(pickle.dumps(found)) == found
    farthest = Puzzle(**GUARINI | {"goal": found.farthest_positions[0]})
    assert fewest.solve(farthest).cost == found.farthest
    assert fewest.explore(Puzzle(board="plane", start={"a": (0, 0)}), distance=2).layers == [1, 4, 8]


def test_counts_of_solutions_pass_64_bits():
    found = fewest.explore(Puzzle(board="41x41", start={"a": (0, 0)}, goal={"a": (40, 40)}))
    assert found.optimal_solutions == 107507208733336176461620  # 80 choose 40


def test_files_of_every_kind(tmp_path):
    scenario = EXAMPLES / "warehouse.scen"
    for options, flags in (({}, []), ({"interchangeable": True}, ["--interchangeable"])):
        puzzle = pickle.loads(pickle.dumps(fewest.load(scenario, agents=4, map=EXAMPLES / "warehouse.map", **options)))
        assert fewest.solve(puzzle).cost == printed_json("solve", scenario, "--agents", 4, *flags)["cost"]
    (tmp_path / "two.jsonl").write_text(json.dumps(GUARINI) + '\n{"start": "A."}\n')
    assert fewest.load_all(tmp_path / "two.jsonl") == [Puzzle(**GUARINI), Puzzle(start="A.")]
    assert fewest.loads((EXAMPLES / "guarini.toml").read_text()) == fewest.load(str(EXAMPLES / "guarini.toml"))
