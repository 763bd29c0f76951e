"""What the tests share: the repository's files, and the program to compare with."""

import csv
import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
EXAMPLES = ROOT / "examples"
PROGRAM = Path(os.environ.get("FEWEST", ROOT / "target/debug/fewest"))

with (EXAMPLES / "expected.tsv").open() as file:
    EXPECTED = {row["file"]: row["fewest"] for row in csv.DictReader(file, delimiter="\t")}

GUARINI = {"start": "B.B/.../W.W", "goal": "W.W/.../B.B", "moves": "knight"}


def _tiles(order):
    return "/".join(" ".join(map(str, order[row : row + 6])) for row in range(0, 36, 6))


# A scrambled 35-puzzle that has a plan, and whose optimum no limit in these tests is enough for.
ENDLESS = {"start": _tiles([0, 22, 11, *(11 * n % 36 for n in range(3, 36))]), "goal": _tiles(range(36))}


def run(*words, stdin=""):
    return subprocess.run([PROGRAM, *map(str, words)], input=stdin, capture_output=True, text=True, timeout=120)


def printed_json(*words, stdin=""):
    return json.loads(run(*words, "--json", stdin=stdin).stdout)
