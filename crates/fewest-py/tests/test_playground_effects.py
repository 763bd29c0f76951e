"""Pushes, captures, chains and hexagons in the playground's Play and Make."""

from playground_steps import has_text, headline, point, stands, stroke, upload, write
from playwright.sync_api import expect
from support import run

pytest_plugins = ["playground_fixtures"]

CRATE = {
    "moves": {"P": ["step", "push"], "B": "none"},
    "count": "pushes",
    "start": "P..../..B../.....",
    "goal": {"B": "e2", "P": "?"},
}
# Either way round, a chain takes all four pegs and ends where it began.
LOOP = {
    "moves": {"jump": [0, 1], "capture": True, "chain": True},
    "start": "Ao./o.o/.o.",
    "goal": {"A": "a3"},
}


def at_rest(page):
    page.wait_for_selector("#table:not([aria-busy=true])")


def tap(page, cell, after):
    at_rest(page)
    stroke(page, "#table", cell)
    stands(page, after)
    at_rest(page)


def hexagon(x, y):
    """Where the cell [x, y] of a hexagonal board lies, in squares."""
    return x / 2, 0.87 * y


def test_a_tap_walks_arrows_push_and_a_dead_position_is_pointed_out(page):
    write(page, CRATE | {"count": "moves", "start": "P..../#.B../....."}, "play")
    stands(page, "P on a3")
    tap(page, (0, 2), "P on a1")
    expect(page.locator("#yours")).to_have_text("4")
    page.click("#back")
    stands(page, "P on a3")
    at_rest(page)
    # A tap on a crate that is out of reach does not take the keys from the pusher.
    stroke(page, "#table", (2, 1))
    # No key is lost while the move before it is made.
    for key in ("Right", "Right", "Down"):
        page.keyboard.press(f"Arrow{key}")
    stands(page, "B on c1")
    expect(page.locator("#remark")).to_contain_text("The goal cannot be reached from here.")
    page.click("#back")
    stands(page, "B on c2")
    expect(page.locator("#remark")).to_contain_text("Arrows walk and push.")


def test_a_hint_is_a_walk_with_its_push_and_only_pushes_count(page):
    write(page, CRATE, "play")
    expect(page.locator("#best")).to_have_text("2")
    for crate, pushes in (("B on d2", "1"), ("B on e2", "2")):
        page.click("#hint")
        expect(page.locator("#table .hinted")).to_have_count(1)
        page.click("#hint")
        stands(page, crate)
        at_rest(page)
        expect(page.locator("#yours")).to_have_text(pushes)
    expect(page.locator("#remark")).to_have_text("Solved in 2 pushes! Nobody can do better.")


def test_a_chain_is_one_move_by_its_end_or_jump_by_jump_and_is_kept(page):
    write(page, LOOP, "play")
    stands(page, "A on a3")
    stroke(page, "#table", (0, 0))
    tap(page, (2, 2), "A on c1")
    expect(page.locator("#table .gone")).to_have_count(2)
    page.click("#back")
    for first, second in (("A on c3", (2, 0)), ("A on a1", (0, 2))):
        stands(page, "A on a3")
        at_rest(page)
        stroke(page, "#table", (0, 0), second)
        stands(page, first)
        tap(page, (2, 2), "A on c1")
        expect(page.locator("#yours")).to_have_text("1")
        page.reload()
        stands(page, "A on c1")
        stands(page, "o on b1" if first == "A on c3" else "o on b3")
        stroke(page, "#table", (2, 2))
        tap(page, (0, 0), "A on a3")
        expect(page.locator("#remark")).to_have_text("Solved in 1 move! Nobody can do better.")
        page.click("#restart")


def test_a_pusher_crates_and_targets_can_be_drawn(page):
    write(page, 'start = "A.../...."\ngoal = "A.../...."\n')
    for tool, cell, text in (
        ("crate", (2, 1), 'moves = { B = "none" }'),
        ("pusher", (1, 1), 'moves = { B = "none", P = ["step", "push"] }'),
        ("erase", (0, 0), 'start = """\n....\n.PB.\n"""'),
        ("target", (3, 1), 'goal = """\n????\n???B\n"""'),
    ):
        page.click(f"#tool-{tool}")
        stroke(page, "#start-board", cell)
        has_text(page, text)
    expect(page.locator("#start-board .crate-target")).to_have_count(1)
    page.select_option("#count", "pushes")
    has_text(page, 'count = "pushes"')
    assert run("solve", "-", stdin=page.input_value("#text")).stdout.startswith("Optimal: 1 push")


def test_pegs_can_be_drawn_on_hexagons_and_played(page):
    write(page, 'start = "A../.../..."\ngoal = "???/???/???"\n')
    page.select_option("#lattice", "hex")
    has_text(page, 'start = """\nA . .\n . . .\n. . .\n"""')
    expect(page.locator("#tool-block")).to_be_disabled()
    page.click("#tool-erase")
    stroke(page, "#start-board", hexagon(0, 0))
    expect(page.locator("#error")).to_be_visible()
    page.click("#tool-peg")
    stroke(page, "#start-board", hexagon(2, 0), hexagon(3, 1))
    has_text(page, 'start = """\n. o .\n . o .\n. . .\n"""\ngoal = { "*" = { left = 1 } }')
    expect(page.locator("#rule")).to_have_value("capture-chain")
    stroke(page, "#goal-board", hexagon(4, 2))
    has_text(page, 'goal = """\n. . .\n . . .\n. . o\n"""')
    page.click("#to-play")
    stands(page, "o on [2, 0]")
    page.mouse.click(*point(page, "#table", *hexagon(2, 0)))
    expect(page.locator("#remark")).to_have_text("Solved in 1 move! Nobody can do better.")


def test_a_level_of_a_sokoban_file_is_picked_and_a_bad_one_loses_no_other(page):
    levels = b"; Mine\n\n#####\n# $.#\n#####\n\n######\n#@$ .#\n######\n"
    page.set_input_files("#picker", upload("two.xsb", levels))
    expect(page.locator("#levels-total")).to_have_text("2")
    page.fill("#level", "2")
    page.keyboard.press("Enter")
    expect(headline(page)).to_contain_text("Optimal: 2 moves")
    page.click("#to-make")
    has_text(page, "#PB..#")
    assert page.input_value("#text").startswith("# Mine\n") and "@" not in page.input_value("#text")
