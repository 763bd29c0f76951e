"""Whatever the playground rewrites in a puzzle's text, the comments stay."""

import re

import pytest
from playground_steps import LASTING_NEWS, has_text, headline, stroke, text_is, upload, write
from playwright.sync_api import expect
from support import printed_json

pytest_plugins = ["playground_fixtures"]

TEXTS = {
    "diagrams": """# note head
title = "Tiles" # note beside the title

# note above the start
start = "12./345" # note beside the start
goal = '''
123
45.
''' # note beside the goal
blocks = false # note on a key that goes
# note foot
""",
    "tables": """# note head
board = "3x2" # note on the board
walls = [ # note in a list
  [[0, 0], [1, 0]], # note on a wall
]
goal.A = [2, 0] # note on a dotted key
goal.B = [0, 0]

# note above a table
[start] # note beside a table
A = [0, 0] # note in a table
# note between two keys
B = [2, 0]
""",
    "capitals": '# note head\nStart = "A../..B" # note start\nGOAL = "B../..A" # note goal\n',
    "zero as the hole": '# note head\nstart = "120/345" # note start\ngoal = "123/450" # note goal\n',
    "fen": '# note head\nstart = { fen = "n2/3/2K" } # note start\n[goal] # note goal\nfen = "1K1/2n/3" # note fen\n',
    "rush hour": "# note head\nooBoooooBoooAAoooooooooooooooooooooo\n# note foot\n",
}


def notes(text):
    return sorted(re.findall(r"# note.*", text))


@pytest.mark.parametrize("button", ["harder", "unique"])
@pytest.mark.parametrize("kind", TEXTS)
def test_another_start_keeps_the_comments_and_has_the_stated_optimum(visit, kind, button):
    page = visit(script=LASTING_NEWS)
    write(page, TEXTS[kind])
    page.click(f"#make [data-do={button}]")
    expect(page.locator("#notice")).to_contain_text("This takes")
    text = page.input_value("#text")
    assert notes(text) == notes(TEXTS[kind])
    assert f"This takes {printed_json('solve', '-', stdin=text)['cost']} move" in page.inner_text("#notice")


def test_another_start_changes_the_start_alone_and_can_be_undone(page):
    write(page, TEXTS["diagrams"])
    page.click("#make [data-do=harder]")
    text_is(page, TEXTS["diagrams"].replace('"12./345"', '"""\n45.\n123\n"""'))
    page.click("#undo")
    text_is(page, TEXTS["diagrams"])


@pytest.mark.parametrize("kind", TEXTS)
def test_drawing_and_the_settings_keep_the_comments(page, kind):
    write(page, TEXTS[kind])
    page.click("#tool-erase")
    stroke(page, "#start-board", (2, 0) if kind == "rush hour" else (0, 0))
    expect(page.locator("#text")).not_to_have_value(TEXTS[kind])
    page.select_option("#rule", "rook")
    page.select_option("#count", "runs")
    page.fill("#title", "Renamed")
    has_text(page, '"Renamed"')
    text = page.input_value("#text")
    assert notes(text) == notes(TEXTS[kind])
    assert printed_json("solve", "-", stdin=text)["count"] == "runs"


def test_drawing_leaves_a_comment_beside_its_key(page):
    write(page, TEXTS["diagrams"])
    page.click("#tool-erase")
    stroke(page, "#start-board", (0, 0))
    has_text(page, '# note above the start\nstart = """\n.2.\n345\n""" # note beside the start\n')


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_keeps_its_comments_when_its_map_is_written_into_it(page, encoding):
    text = '# note head\r\nboard = { map = "m.map" } # note map\r\nstart = { A = [0, 0] }\r\ngoal = { A = [2, 0] }\r\n'
    board = b"type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n"
    page.set_input_files("#picker", [upload("p.toml", text.encode(encoding)), upload("m.map", board)])
    expect(headline(page)).to_contain_text("Optimal: 4 moves")
    page.click("#to-make")
    has_text(page, "# note head")
    assert notes(page.input_value("#text")) == ["# note head", "# note map"]
