"""Playing, solving and making in the playground, and its files and links."""

import json
import re

import pytest
from playground_steps import POCKET, has_text, headline, pick, point, stands, stroke, text_is, upload, write
from playwright.sync_api import expect
from support import ENDLESS, EXAMPLES, EXPECTED, GUARINI, run

pytest_plugins = ["playground_fixtures"]


def test_every_quick_puzzle_of_the_gallery_is_solved_as_the_program_solves_it_and_verified(page):
    # These take seconds to prove, and the checker's ruling on them depends on the machine's speed.
    slow = ["Peg solitaire", "Chinese checkers", "Rows that shift"]
    names = [name for name in page.locator("#cards h3").all_inner_texts() if name not in slow]
    assert len(names) == 18
    for name in names:
        page.get_by_label(f"Solve {name}", exact=True).click()
        expect(page.locator("#ruling-name")).to_be_visible()
        assert page.inner_text("#ruling-name") == "Verified by the checker"
        shown = headline(page).inner_text()
        page.click("#to-make")
        expect(page.locator("#text")).to_be_visible()
        assert shown == run("solve", "-", "--no-plan", stdin=page.input_value("#text")).stdout.splitlines()[0]
        page.click("#home")


def test_numbers_beyond_64_bits_are_exact(page):
    write(page, (EXAMPLES / "narrow-bishop.toml").read_text(), "solve")
    expect(headline(page)).to_contain_text(f"Optimal: {int(EXPECTED['narrow-bishop.toml']):,} moves")


def test_stop_keeps_the_best_so_far_and_the_page_stays_alive(page):
    write(page, ENDLESS, "solve")
    expect(page.locator("#live-plan")).to_have_text(re.compile(r"^\d+$"))
    cost, bound = int(page.inner_text("#live-plan")), int(page.inner_text("#live-bound"))
    page.click("#stop")
    expect(headline(page)).to_contain_text("the work was interrupted")
    kept, proved = map(int, re.findall(r"\d+", headline(page).inner_text()))
    assert 0 < bound <= proved < kept <= cost
    expect(page.locator("#ruling-text")).to_contain_text("plan: verified")


def test_playing_by_tap_drag_and_keys_with_undo(page):
    write(page, POCKET, "play")
    expect(page.locator("#best")).to_have_text("6")
    stroke(page, "#table", (0, 1))
    stands(page, "A on b1")
    expect(page.locator("#table .dot")).to_have_count(2)
    stroke(page, "#table", (1, 0))
    stands(page, "A on b2")
    stroke(page, "#table", (2, 1), (0, 1))
    stands(page, "B on a1")
    expect(page.locator("#yours")).to_have_text("4")
    page.click("#back")
    stands(page, "B on c1")
    for key, piece in (("Left", "B on b1"), ("Left", "B on a1"), ("Down", "A on b1"), ("Right", "A on c1")):
        page.keyboard.press(f"Arrow{key}")
        stands(page, piece)
    expect(page.locator("#remark")).to_have_text("Solved in 6 moves! Nobody can do better.")


def test_keys_choose_among_a_knights_moves(page):
    write(page, GUARINI, "play")
    stands(page, "B on a3")
    for key in ("n", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#yours")).to_have_text("1")


def test_a_finger_drags_a_block(visit):
    page = visit(has_touch=True, viewport={"width": 390, "height": 720})
    page.get_by_label("Play Klotski").tap()
    stands(page, "h on a1")
    finger = page.context.new_cdp_session(page)
    for kind, columns in (("Start", [0]), ("Move", [1]), ("Move", [2]), ("End", [])):
        touches = [dict(zip("xy", point(page, "#table", x, 4))) for x in columns]
        finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})
    stands(page, "h on c1")
    expect(page.locator("#yours")).to_have_text("1")
    for part in ("#table", "#hint", "#best"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize(
    ("keys", "cost"),
    [
        (GUARINI | {"count": "runs"}, "7 runs"),
        ({"start": "X.X/oo.", "goal": {"X": {"exit": ["b2"]}, "*": "?"}}, "2 moves"),
        ({"board": "line", "moves": "mirror", "start": {"o": [1, 2, 3]}, "goal": {"o": [0, 3, 5]}}, "2 moves"),
        (
            {"board": {"arcs": [["a", "b", 1.5], ["b", "c", 2]]}, "start": {"x": "a"}, "goal": {"x": "c"}},
            "length of 3.5",
        ),
    ],
)
def test_following_hints_reaches_the_optimum(page, keys, cost):
    write(page, keys, "play")
    expect(page.locator("#best")).to_have_text(re.search(r"[\d.]+", cost)[0])
    while page.is_enabled("#hint"):
        page.click("#hint")
        expect(page.locator("#table .hinted")).to_have_count(1)
        page.click("#hint")
        page.wait_for_selector("#table:not([aria-busy=true]):not(:has(.hinted))")
    expect(page.locator("#remark")).to_contain_text(f"{cost}! Nobody can do better.")


def test_a_hint_says_when_the_goal_is_lost(page):
    write(page, {"start": "A..", "goal": ".A.", "moves": {"ride": [0, 1], "toward": "right"}}, "play")
    stands(page, "A on a1")
    stroke(page, "#table", (0, 0), (2, 0))
    stands(page, "A on c1")
    page.click("#hint")
    expect(page.locator("#remark")).to_have_text("The goal cannot be reached from here.")


def test_drawing_writes_the_text_and_keeps_the_rest_of_it(page):
    write(page, '# My note\ntitle = "Mine"\nstart = "A../..."\ngoal = "..A/..."\n')
    stroke(page, "#start-board", (1, 1))
    has_text(page, 'start = """\nA..\n.B.\n"""\ngoal = """\n??A\n???\n"""')
    stroke(page, "#goal-board", (0, 0))
    has_text(page, "B.A\n...")
    page.fill("#columns", "4")
    page.keyboard.press("Enter")
    has_text(page, "A...\n.B..")
    page.click("#tool-solid")
    stroke(page, "#start-board", (0, 1))
    has_text(page, "B.A.\n#...")
    page.click("#tool-wall")
    stroke(page, "#start-board", (1.4, 0))
    has_text(page, "|   |   |")
    page.click("#tool-block")
    stroke(page, "#start-board", (3, 0), (3, 1))
    has_text(page, "A..C\n#B.C")
    page.select_option("#rule", "rook")
    has_text(page, 'moves = "rook"')
    text = page.input_value("#text")
    assert text.startswith('# My note\ntitle = "Mine"') and run("solve", "-", stdin=text).returncode in (0, 1)
    page.click("#tool-erase")
    stroke(page, "#start-board", (3, 1))
    has_text(page, "A...\n#B..")
    page.click("#undo")
    expect(page.locator("#text")).to_have_value(text)
    page.click("#redo")
    has_text(page, "A...\n#B..")


def test_a_drawing_that_is_no_puzzle_can_be_mended_by_drawing(page):
    write(page, 'blocks = true\nmoves = "car"\nstart = "AA./..."\ngoal = "?AA/???"\n')
    stroke(page, "#start-board", (0, 1))
    expect(page.locator("#error")).to_contain_text("B")
    page.click("#tool-erase")
    stroke(page, "#start-board", (0, 1))
    expect(page.locator("#error")).to_be_hidden()


def test_an_error_is_shown_at_its_place(page):
    write(page, POCKET)
    page.fill("#text", POCKET + 'moves = "knihgt"\n')
    expect(page.locator("#error")).to_contain_text("Line 3, column 9 Unknown rule knihgt; did you mean knight?")
    assert page.text_content("#under span") == 'moves = "'
    page.click("#to-solve")
    expect(page.locator("#obstacle")).to_contain_text("Unknown rule")


def test_work_survives_a_reload_and_a_visit_to_the_gallery(page):
    write(page, POCKET, "play")
    stands(page, "A on a1")
    stroke(page, "#table", (0, 1))
    stands(page, "A on b1")
    page.reload()
    stands(page, "A on b1")
    page.click("#home")
    page.get_by_label("Play Klotski").click()
    page.click("#to-make")
    has_text(page, "Klotski")
    page.fill("#text", "start = ")
    expect(page.locator("#error")).to_be_visible()
    page.reload()
    expect(page.locator("#text")).to_have_value("start = ")
    page.click("#undo")
    has_text(page, "Klotski")
    pick(page, "Edit", "Untitled puzzle")
    text_is(page, POCKET)


@pytest.mark.parametrize(("button", "moves"), [("harder", 31), ("unique", 29)])
def test_another_start_has_the_stated_optimum(page, button, moves):
    write(page, {"start": "123/456/7.8", "goal": "123/456/78."}, "play")
    page.click(f"#play [data-do={button}]")
    expect(page.locator("#notice")).to_contain_text(f"This takes {moves} moves.")
    expect(page.locator("#best")).to_have_text(str(moves))


def test_a_search_for_a_start_can_be_stopped(page):
    write(page, ENDLESS)
    page.click("#make [data-do=harder]")
    page.click("#notice button")
    expect(page.locator("#notice")).to_be_empty()
    assert json.loads(page.input_value("#text")) == ENDLESS


def test_a_link_carries_the_puzzle_as_text_and_a_broken_one_loses_nothing(visit):
    title = "</script><img src=x onerror=alert(1)> ♞"
    keys = {"title": title, "board": {"edges": [[title, "b"]]}, "start": {title: title}, "goal": {title: "b"}}
    page = visit()
    write(page, keys)
    page.click("#share")
    expect(page.locator("#link")).to_be_visible()
    link = page.input_value("#link")
    other = visit(link)
    expect(other.locator("#name")).to_have_text(title)
    expect(other.locator("#best")).to_have_text("1")
    assert other.locator("img").count() == 0
    other.goto(link[:-9])
    expect(other.locator("#notice")).to_contain_text("This link is broken")
    other.click("#to-make")
    text_is(other, json.dumps(keys))


def test_saved_files_pass_the_programs_check(page, tmp_path):
    write(page, POCKET, "solve")
    expect(page.locator("#ruling-name")).to_be_visible()
    page.click("#save")
    for kind in ("puzzle", "answer", "picture", "player"):
        with page.expect_download() as download:
            page.click(f"#save-{kind}")
        download.value.save_as(tmp_path / download.value.suggested_filename)
    assert run("check", tmp_path / "puzzle.toml", tmp_path / "puzzle.answer.json").returncode == 0
    assert all("Optimal: 6 moves" in (tmp_path / name).read_text() for name in ("puzzle.svg", "puzzle.html"))


def test_a_file_is_opened_and_a_broken_one_loses_nothing(page):
    page.set_input_files("#picker", upload("wide.toml", POCKET.encode("utf-16")))
    expect(headline(page)).to_contain_text("Optimal: 6 moves")
    for content, cause in (
        (b'start = "A../.."\ngoal = "..A/..."', "bad.toml:1:14: ragged rows"),
        (b"\x89PNG", "UTF-8"),
    ):
        page.set_input_files("#picker", upload("bad.toml", content))
        expect(page.locator("#notice")).to_contain_text(cause)
        expect(headline(page)).to_contain_text("Optimal: 6 moves")


def test_a_puzzle_too_large_to_draw_is_still_answered(page):
    write(page, {"board": "." * 30_000, "start": {"a": [0, 0]}, "goal": {"a": [7, 0]}}, "solve")
    expect(page.locator("#answer")).to_contain_text("Optimal: 7 moves")
    expect(page.locator("#answer")).to_contain_text("too large to draw")


def test_no_screen_is_wider_than_a_phone(visit):
    page = visit(viewport={"width": 340, "height": 700}, color_scheme="dark")
    page.get_by_label("Play Rush Hour").click()
    for link, part in (("#to-play", "#table"), ("#to-solve", "#ruling"), ("#to-make", "#text"), ("#home", "#cards")):
        page.click(link)
        expect(page.locator(part)).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 340
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 23, 29)"


def test_a_map_is_opened_with_its_scenario_and_a_site_with_its_puzzle(page):
    page.set_input_files("#picker", EXAMPLES / "warehouse.map")
    expect(page.locator("#notice")).to_contain_text("Now open its scenario")
    page.set_input_files("#picker", EXAMPLES / "warehouse.scen")
    expect(headline(page)).to_contain_text("Optimal: 315 moves")
    page.set_input_files("#picker", [EXAMPLES / "depot.toml", EXAMPLES / "fleet/depot.geojson"])
    expect(headline(page)).to_contain_text("Optimal: 146 units")
    page.reload()
    expect(headline(page)).to_contain_text("Optimal: 146 units")


def test_a_long_scenario_asks_for_the_number_of_agents(page):
    board = "type octile\nheight 60\nwidth 3\nmap\n" + "...\n" * 60
    rows = "version 1\n" + "".join(f"0\tm.map\t3\t60\t0\t{y}\t2\t{y}\t2\n" for y in range(60))
    page.set_input_files("#picker", [upload("m.scen", rows.encode()), upload("m.map", board.encode())])
    page.fill("#agents", "7")
    page.keyboard.press("Enter")
    expect(headline(page)).to_contain_text("Optimal: 14 moves")
