"""Reading at one size and at ten times that size, for every list, table and text that `fewest` reads."""

import json
import tempfile
from collections.abc import Callable
from pathlib import Path

from timing import arguments, head, measure, row

Files = dict[str, str]
WALK = json.dumps({"start": "A..", "goal": "..A"})


def puzzle(**keys: object) -> Files:
    return {"p.json": json.dumps(keys)}


def pieces(n: int) -> dict[str, object]:
    """So many labels, each on its goal."""
    cells = {f"p{i}": [i % 1000, i // 1000] for i in range(n)}
    return {"board": "plane", "start": cells, "goal": cells}


def on_graph(board: object, **files: str) -> Files:
    return puzzle(board=board, start={"A": "0"}, goal={"A": "1"}) | files


def edge_file(line: str) -> Callable[[int], Files]:
    return lambda n: on_graph({"edges": "e"}, e="".join(line.format(i, i + 1) + "\n" for i in range(n)))


def answered(answer: str) -> Files:
    return {"p.json": WALK, "answer": answer}


def scenario(n: int) -> Files:
    rows = "".join(f"0\tm.map\t1000\t1000\t{i % 1000}\t{i // 1000}\t{i % 1000}\t{i // 1000}\t0\n" for i in range(n))
    grid = "type octile\nheight 1000\nwidth 1000\nmap\n" + ("." * 1000 + "\n") * 1000
    return {"p.scen": "version 1\n" + rows, "m.map": grid}


def toml_labels(n: int) -> Files:
    table = "".join(f"p{i} = {i}\n" for i in range(n))
    return {"p.toml": f"board = 'line'\n[start]\n{table}[goal]\n{table}"}


MOVE = '{"from": [0, 0], "to": [1, 0]}, {"from": [1, 0], "to": [0, 0]}'
KINDS: dict[str, Callable[[int], Files]] = {
    "Good rows": lambda n: {"p.jsonl": (WALK + "\n") * n},
    "Bad rows": lambda n: {"p.jsonl": '{"start": "A..", "gaol": 1}\n' * n},
    "Labels in JSON": lambda n: puzzle(**pieces(n)),
    "Labels in TOML": toml_labels,
    "Cells of one label": lambda n: puzzle(board="line", start={"o": [*range(n)]}, goal={"o": [*range(n)]}),
    "`any_of`": lambda n: puzzle(board="line", start={"o": 0}, goal={"o": {"any_of": [*range(n)]}}),
    "A rule for each label": lambda n: puzzle(**pieces(n), moves={f"p{i}": {"leap": [1, i]} for i in range(n)}),
    "A list of rules": lambda n: puzzle(**pieces(1), moves=[{"leap": [1, i]} for i in range(n)]),
    "`sides`": lambda n: puzzle(**pieces(n), sides={f"s{i}": [f"p{i}"] for i in range(n)}),
    "`alternate`": lambda n: puzzle(**pieces(n), alternate=[f"p{i}" for i in range(n)]),
    "A diagram's pieces": lambda n: puzzle(start="oooo./" * n, goal="oooo./" * n),
    "A diagram with escapes": lambda n: puzzle(start="♞♞.\n" * n, goal="♞♞?\n" * n),
    "A FEN": lambda n: puzzle(start={"fen": "/".join(["N3"] * n)}, goal={"fen": "/".join(["N3"] * n)}),
    "A title": lambda n: puzzle(**pieces(1), title="é\n" * 10 * n),
    "`edges`": lambda n: on_graph({"edges": [[i, i + 1] for i in range(n)], "cells": [f"é {i}" for i in range(n)]}),
    "An edge list": edge_file("{} {} {{'name': 'x'}}"),
    "An edge list in CSV": edge_file('"{}","{}",1'),
    "A scenario": scenario,
    "A plan in JSON": lambda n: answered('{"plan": [' + ",".join([MOVE] * n) + "]}"),
    "An answer's other keys": lambda n: answered(json.dumps({"plan": [], **{f"k{i}": i for i in range(n)}})),
    "Typed moves, one a line": lambda n: answered("a1-b1\nb1-a1\n" * n),
    "Typed moves on one line": lambda n: answered("a1-b1 b1-a1 " * n),
    "One chain of typed moves": lambda n: answered("a1" + "-b1-a1" * n),
}


def seconds(fewest: str, files: Files) -> float:
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in files]
        for path in paths:
            path.write_text(files[path.name])
        names = [str(path) for path in paths]
        command = ["check", *names] if "answer" in files else ["solve", names[0], "--json"]
        run = measure([fewest, *command, "--time-limit", "60"])
        if run.exit == 2 and len(run.output.splitlines()) < 2:
            raise SystemExit(f"{paths[0].name} was refused: {run.output}")
        return run.seconds


def main() -> None:
    fewest = arguments(__doc__).parse_args().fewest
    head("Input", "20,000, in ms", "200,000, in ms", "Ratio")
    for name, make in KINDS.items():
        small, large = (seconds(fewest, make(n)) for n in (20_000, 200_000))
        row(name, f"{small * 1e3:.0f}", f"{large * 1e3:.0f}", f"{large / small:.0f}")


if __name__ == "__main__":
    main()
