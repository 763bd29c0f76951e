"""`examples/sweep.py`, on real Dask clusters on loopback."""

import csv
import shutil
import subprocess
import sys

import pytest
from distributed import LocalCluster
from support import EXAMPLES, printed_json


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "scenarios").mkdir()
    for name in ("warehouse.scen", "warehouse.map"):
        shutil.copy(EXAMPLES / name, folder)
    return folder


def sweep(folder, *flags):
    command = [sys.executable, EXAMPLES / "sweep.py", folder.name, "--agents", "2", "5", "-o", "out.csv", *flags]
    result = subprocess.run(command, cwd=folder.parent, capture_output=True, text=True, timeout=120)
    assert result.returncode in (0, 2), result.stderr
    with (folder.parent / "out.csv").open() as file:
        return result.returncode, list(csv.DictReader(file))


def assert_solved(rows):
    assert [row["agents"] for row in rows] == ["2", "5"]
    for row in rows:
        cost = printed_json("solve", EXAMPLES / "warehouse.scen", "--agents", row["agents"])["cost"]
        assert (row["scenario"], row["status"], int(row["cost"])) == ("warehouse.scen", "optimal", cost)


def test_on_its_own_cluster_with_a_broken_file(folder):
    (folder / "broken.scen").write_text("version 1\nnonsense\n")
    exit_code, rows = sweep(folder, "--workers", "2")
    assert exit_code == 2 and [row["status"] for row in rows[:2]] == ["error"] * 2
    assert "broken.scen:2:" in rows[0]["error"]
    assert_solved(rows[2:])


def test_on_a_given_scheduler_whose_workers_cannot_see_the_files(folder):
    # The script is given a relative path, and the worker is in another directory.
    with LocalCluster(host="127.0.0.1", n_workers=1, threads_per_worker=2, dashboard_address=None) as cluster:
        exit_code, rows = sweep(folder, "--scheduler", cluster.scheduler_address)
        assert cluster.scheduler.n_tasks == 2
    assert exit_code == 0
    assert_solved(rows)
