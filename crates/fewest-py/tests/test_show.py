"""`fewest show`'s files, `solve` on a real terminal, the completions and the manual."""

import json
import os
import pty
import re
import shlex
import subprocess

import pytest
from support import EXAMPLES, GUARINI, PROGRAM, ROOT, run

COMMANDS = ["solve", "explore", "check", "show", "judge", "completions", "man"]


def on_terminal(keys, *flags, **environment):
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm-256color", "NO_COLOR": ""} | environment
    with subprocess.Popen(
        [PROGRAM, "solve", "-", *flags], stdin=subprocess.PIPE, stdout=theirs, env=environment
    ) as child:
        os.close(theirs)
        child.stdin.write(json.dumps(keys).encode())
        child.stdin.close()
        output = b""
        try:
            while chunk := os.read(ours, 1 << 16):
                output += chunk
        except OSError:
            pass  # Linux reports the end of a terminal's output as an error.
    os.close(ours)
    return output.decode()


def test_a_terminal_gets_diagrams_in_colour_unless_it_declines():
    coloured, plain = on_terminal(GUARINI), on_terminal(GUARINI, NO_COLOR="1")
    assert "Start" in plain and "Goal" in plain and "\x1b" not in plain
    assert coloured != plain and re.sub(r"\x1b\[[\d;]*m", "", coloured).split() == plain.split()
    assert "│" not in run("solve", "-", stdin=json.dumps(GUARINI)).stdout


def test_steps_draws_each_position_and_check_reads_past_them():
    text = run("solve", EXAMPLES / "guarini.toml", "--steps").stdout
    assert [int(number) for number in re.findall(r"(\d+)\. \w\d → ", text)] == list(range(1, 17))
    assert run("check", EXAMPLES / "guarini.toml", "-", stdin=text).returncode == 0


def test_escapes_in_users_text_never_reach_the_terminal():
    text = "\x1b]0;title\x07\x9b2J"
    keys = {"title": text, "board": {"edges": [[text, "b"]]}, "start": {text: text}, "goal": {text: "b"}}
    for flags in ([], ["--steps"]):
        output = on_terminal(keys, *flags, NO_COLOR="1")
        assert "Start" in output and not set(output) & set("\x1b\x07\x9b")


def test_a_refusal_names_the_format_and_keeps_the_old_file(tmp_path):
    (picture := tmp_path / "plan.svg").write_text("old")
    long = json.dumps({"start": "A" + "." * 3000 + "#", "goal": "." * 3000 + "A#"})
    result = run("show", "-", "-o", picture, stdin=long)
    assert result.returncode == 2 and "use .html" in result.stderr
    assert run("show", EXAMPLES / "pocket.toml", "-", "-o", picture, stdin="a1-c1").returncode == 2
    assert picture.read_text() == "old" and list(tmp_path.iterdir()) == [picture]


def test_a_reader_of_the_old_file_never_sees_the_new_one(tmp_path):
    (picture := tmp_path / "plan.svg").write_text("old")
    with picture.open() as reader:
        assert run("show", EXAMPLES / "loyd.toml", "-o", picture).returncode == 1
        assert reader.read() == "old"
    assert picture.read_text().endswith("</svg>\n") and list(tmp_path.iterdir()) == [picture]


@pytest.mark.parametrize("name", ["plan.png", "missing/plan.html", "puzzle.html"])
def test_bad_outputs_are_refused(tmp_path, name):
    (puzzle := tmp_path / "puzzle.html").write_text(json.dumps(GUARINI))
    assert run("show", puzzle, "-o", tmp_path / name).returncode == 2
    assert json.loads(puzzle.read_text()) == GUARINI and list(tmp_path.iterdir()) == [puzzle]


def test_the_readmes_picture_is_what_its_command_makes(tmp_path):
    command = re.search(r"fewest (show .*) -o docs/warehouse.svg", (ROOT / "docs/pictures.md").read_text())[1]
    subprocess.run([PROGRAM, *shlex.split(command), "-o", tmp_path / "new.svg"], cwd=ROOT, check=True)
    new, kept = (path.read_text() for path in (tmp_path / "new.svg", ROOT / "docs/warehouse.svg"))
    # Which optimal plan is found may change, and the picture stays true.
    assert re.search("<title>.*</title>", new)[0] in kept


def test_bash_completes_flags():
    script = run("completions", "bash").stdout
    script += "COMP_WORDS=(fewest show --time); COMP_CWORD=2; _fewest fewest --time show; echo $COMPREPLY"
    assert subprocess.run(["bash"], input=script, capture_output=True, text=True).stdout == "--time-limit\n"
    assert all("interchangeable" in run("completions", shell).stdout for shell in ("zsh", "fish", "powershell"))


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples_and_the_manual_has_every_flag(command):
    usage, manual = run(command, "--help").stdout, run("man").stdout.replace("\\-", "-")
    assert re.search(rf"Examples?:\n.*fewest {command}", usage, re.DOTALL)
    section = manual.split(f'.SH "FEWEST {command.upper()}"')[1].split("\n.SH ")[0]
    assert all(flag in section for flag in re.findall(r"--[a-z-]+", usage))
