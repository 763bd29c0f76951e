"""From a site file and a list of trips to a checked schedule, as CSV.

The trips are a CSV with the columns `vehicle`, `from` and `to`.
"""

import argparse
import csv
import sys
from pathlib import Path

import fewest


def read_trips(path: Path) -> dict[str, tuple[str, str]]:
    """Each vehicle's start and goal."""
    with path.open(newline="", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file, restval="", skipinitialspace=True))
    if not rows or not {"vehicle", "from", "to"} <= rows[0].keys():
        raise ValueError(f"{path} needs the columns `vehicle`, `from` and `to`, and a row for each trip")
    trips = {row["vehicle"]: (row["from"], row["to"]) for row in rows}
    if len(trips) < len(rows):
        raise ValueError(f"{path} gives a vehicle two trips, and one plan has one for each")
    return trips


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path, help="a file of Nav2, VDMA LIF, Open-RMF or openTCS")
    parser.add_argument("trips", type=Path)
    parser.add_argument("--clearance", type=float, metavar="METRES", help="between two vehicles' centres; 1 by default")
    parser.add_argument("--vehicle", help="the vehicle type, where the site has several")
    parser.add_argument("--lift", type=float, metavar="METRES", help="the length of a change of level")
    parser.add_argument("--time-limit", type=float, default=10, metavar="SECONDS")
    given = parser.parse_args()
    try:
        trips = read_trips(given.trips)
        puzzle = fewest.Puzzle(
            board={"site": given.site, "vehicle": given.vehicle, "lift": given.lift},
            clearance=given.clearance,
            start={vehicle: trip[0] for vehicle, trip in trips.items()},
            goal={vehicle: trip[1] for vehicle, trip in trips.items()},
        )
    except (OSError, ValueError) as error:
        parser.error(str(error))

    answer = fewest.solve(puzzle, schedule=True, time_limit=given.time_limit)
    report = fewest.check(puzzle, answer)
    print(f"{answer.status}: {answer.reason}", file=sys.stderr)
    if report.plan != "verified" or report.schedule != "verified":
        return 1
    sys.stdout.write(answer.to_csv())
    return 0


if __name__ == "__main__":
    sys.exit(main())
