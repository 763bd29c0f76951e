"""What version 0.1.0 offered, and what it pickled. `release/` was written by that version, and never changes."""

import inspect
import json
import pickle
from pathlib import Path

from support import ROOT

import fewest

RELEASE = Path(__file__).with_name("release")
STORED = ROOT / "crates/fewest/tests/release/stored"


def parameters(function):
    found = inspect.signature(function).parameters.values()
    return [[own.name, own.kind.name, None if own.default is own.empty else repr(own.default)] for own in found]


def test_every_name_keeps_its_arguments():
    api = json.loads((RELEASE / "api.json").read_text())
    for path, released in api.items():
        name, _, member = path.partition(".")
        assert name in fewest.__all__
        value = getattr(fewest, name)
        assert not member or hasattr(value, member) or member in value.__dataclass_fields__, path
        if released is None:
            continue
        now = parameters(getattr(value, member) if member else value)
        positional = [own for own in released if own[1] == "POSITIONAL_OR_KEYWORD"]
        assert now[: len(positional)] == positional, path
        assert all(own in now for own in released), path
        assert all(own[2] is not None for own in now if own not in released), f"{path} needs a new argument"
    assert len(api) == 55
    assert fewest.Move._fields == ("piece", "source", "target")


def test_pickles_open_whole_and_verify():
    stored = pickle.loads((RELEASE / "stored.pickle").read_bytes())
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
