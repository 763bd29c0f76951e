"""Work goes on without the GIL, and ends on a signal. With no time limit, it would otherwise never end."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import ENDLESS, GUARINI

import fewest

CALLS = {
    "solve, one thread": "fewest.solve(puzzle, time_limit=None, threads=1)",
    "solve, four threads": "fewest.solve(puzzle, time_limit=None, threads=4)",
    "explore": "fewest.explore(puzzle, time_limit=None)",
}


def printed(script):
    """In a process of its own, where a stray signal can do no harm."""
    opening = f"""
import _thread, os, signal, threading, fewest
puzzle = fewest.Puzzle(**{ENDLESS!r})
signal.signal(signal.SIGINT, signal.default_int_handler)
def soon(action, *arguments):
    threading.Timer(0.3, action, arguments).start()
"""
    result = subprocess.run([sys.executable, "-c", opening + script], capture_output=True, text=True, timeout=60)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout.split()


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS.keys())
def test_ctrl_c_raises_with_the_result_so_far(call):
    # The timer's thread can send the signal only if the GIL is free.
    script = f"""
for interrupt in (lambda: os.kill(os.getpid(), signal.SIGINT), _thread.interrupt_main):
    soon(interrupt)
    try:
        {call}
    except KeyboardInterrupt as stop:
        print(stop.partial.stopped)
print(fewest.solve(fewest.Puzzle(**{GUARINI!r})).status)
try:
    signal.raise_signal(signal.SIGINT)
except KeyboardInterrupt:
    print("restored")
"""
    assert printed(script) == ["interrupt", "interrupt", "optimal", "restored"]


def test_other_handlers_are_respected():
    script = """
signal.signal(signal.SIGINT, lambda *_: print("handled"))
soon(os.kill, os.getpid(), signal.SIGINT)
print(fewest.solve(puzzle, time_limit=None).stopped)

signal.signal(signal.SIGINT, signal.SIG_IGN)
soon(os.kill, os.getpid(), signal.SIGINT)
print(fewest.solve(puzzle, time_limit=0.8).stopped)

signal.signal(signal.SIGALRM, lambda *_: 1 / 0)
signal.setitimer(signal.ITIMER_REAL, 0.3)
try:
    fewest.solve(puzzle, time_limit=None)
except ZeroDivisionError:
    print("alarm")
"""
    assert printed(script) == ["handled", "interrupt", "time", "alarm"]


def test_threads_share_a_puzzle():
    puzzle = fewest.Puzzle(**GUARINI)
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda seed: fewest.solve(puzzle, seed=seed % 2).cost, range(100))) == {16}
