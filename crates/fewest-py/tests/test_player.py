"""The pages of `fewest show`, in real headless Chromium. Any console message, error or request fails a test."""

import json
import random
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from support import EXAMPLES, GUARINI, run

import fewest

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
FAR = 10**9
RING = [["a", "b"], ["b", "c"], ["c", "d"], ["d", "a"], ["d", "e"]]
TILES = {"start": "5 1 7 3/9 2 11 4/13 6 15 8/. 10 14 12", "goal": "1 2 3 4/5 6 7 8/9 10 11 12/13 14 15 ."}

# Each puzzle, and its goal as the player names it.
CASES = {
    "knights": (GUARINI, {"W": ["a3", "c3"], "B": ["a1", "c1"]}),
    "tiles": (TILES, {str(n + 1): ["abcd"[n % 4] + str(4 - n // 4)] for n in range(15)}),
    "graph": (
        {"board": {"edges": RING}, "start": {"x": "a", "y": "b", "z": "e"}, "goal": {"x": "e", "y": "a", "z": "b"}},
        {"x": ["e"], "y": ["a"], "z": ["b"]},
    ),
    "checkers": (
        {"board": "line", "moves": "mirror", "start": {"o": [-FAR, 1 - FAR, 1]}, "goal": {"o": [-1, FAR - 1, FAR]}},
        {"o": ["-1", str(FAR - 1), str(FAR)]},
    ),
}


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        assert shutil.which("chromium"), "Chromium must be on the PATH"
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)


@pytest.fixture
def show(browser, tmp_path):
    """Draws a puzzle with the program, and opens the picture."""
    context, complaints = browser.new_context(offline=True), []

    def open_page(keys, *words, ending="html"):
        picture, page = tmp_path / f"picture.{ending}", context.new_page()
        result = run("show", *(words or ["-"]), "-o", picture, stdin=json.dumps(keys))
        assert result.returncode in (0, 1), result.stderr
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        page.on("request", lambda request: request.url == picture.as_uri() or complaints.append(request.url))
        page.goto(picture.as_uri())
        return page

    yield open_page
    context.close()
    assert complaints == []


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def reach(page, frame):
    """Waits until the frame is on the screen."""
    page.evaluate(
        """async (frame) => {
          for (let tries = 0; fewest.frame() !== frame; tries++) {
            if (tries > 3000) throw Error(`at frame ${fewest.frame()}, not ${frame}`);
            await new Promise(requestAnimationFrame);
          }
          await new Promise(requestAnimationFrame);
        }""",
        frame,
    )


def last_frame(page):
    return int(page.get_attribute("#scrub", "max"))


def position(page):
    cells = {}
    for piece in page.evaluate("fewest.pieces()"):
        cells.setdefault(piece["label"], []).append(piece["cell"])
    return {label: sorted(own, key=lambda cell: (len(cell), cell)) for label, own in cells.items()}


def painted(page):
    """For each piece, whether the canvas has paint where it stands."""
    return page.evaluate("""() => {
      const canvas = document.querySelector("canvas");
      const box = canvas.getBoundingClientRect();
      const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d", { willReadFrequently: true });
      copy.drawImage(canvas, 0, 0);
      return fewest.pieces().map(({ x, y }) => copy.getImageData(x - box.left, y - box.top, 1, 1).data[3] > 0);
    }""")


@pytest.mark.parametrize("name", CASES)
def test_stepping_reaches_the_goal_and_comes_back(show, name):
    keys, goal = CASES[name]
    page = show(keys)
    start, frames = position(page), last_frame(page)
    assert start != goal and frames < 40
    press(page, *["ArrowRight"] * frames)
    reach(page, frames)
    assert position(page) == goal and all(painted(page))
    plan, bound, gap = page.locator("#facts dd").all_inner_texts()
    assert (plan, gap) == (bound, "0") and page.inner_text("#headline").startswith(f"Optimal: {plan} moves")
    press(page, *["ArrowLeft"] * frames)
    reach(page, 0)
    assert position(page) == start


def test_a_chain_on_hexagons_is_played_jump_by_jump_and_captured_pegs_vanish(show):
    rule = {"jump": [0, 1], "capture": True, "chain": True}
    page = show({"lattice": "hex", "moves": rule, "start": "  A/ b ./. c .", "goal": {"A": [4, 2]}})
    press(page, "ArrowRight")
    reach(page, 1)
    assert position(page) == {"A": ["[0, 2]"], "b": ["off the board"], "c": ["[2, 2]"]}
    assert painted(page) == [True, False, True]
    assert page.inner_text("#counter") == "Move 1 of 1, jump 1 of 2"
    last = page.evaluate("fewest.pieces()")[2]
    page.mouse.click(last["x"], last["y"])
    expect(page.locator("#readout")).to_have_text("[2, 2]")
    expect(page.locator("#piece")).to_contain_text("Captured on[2, 2]")
    page.click("#moves li")
    reach(page, 2)
    assert position(page)["A"] == ["[4, 2]"]


def test_every_control_works_by_mouse(show):
    page = show(GUARINI)
    for button, frame in (("last", 16), ("back", 15), ("first", 0), ("forward", 1)):
        page.click(f"#{button}")
        reach(page, frame)
    page.locator("#moves li").nth(4).click()
    reach(page, 5)
    page.click("#scrub")
    reach(page, 8)
    page.select_option("#speed", "30")
    page.click("#play")
    reach(page, 16)
    assert position(page) == CASES["knights"][1]


def test_playing_pausing_and_speed_by_keyboard(show):
    page = show(TILES)
    press(page, "ArrowDown", "ArrowDown", "Space")
    expect(page.locator("#play")).to_have_attribute("aria-label", "Pause")
    assert page.input_value("#speed") == "0.5"
    press(page, "Space")
    expect(page.locator("#play")).to_have_attribute("aria-label", "Play")
    press(page, "Home", "Shift+ArrowRight")
    reach(page, 10)
    press(page, *["ArrowUp"] * 9, "Space")
    reach(page, last_frame(page))


def test_a_click_gives_a_pieces_detour(show):
    page = show({"start": "A.B/#.#", "goal": "B.A/#.#"})
    detours = []
    for piece in page.evaluate("fewest.pieces()"):
        page.mouse.click(piece["x"], piece["y"])
        facts = dict(zip(*(page.locator(f"#piece {tag}").all_inner_texts() for tag in ("dt", "dd"))))
        assert (page.inner_text("#piece strong"), facts["From"]) == (f"Piece {piece['label']}", piece["cell"])
        detours.append(facts["Detour"])
    assert sorted(detours) == ["0", "2"]


def test_zooming_and_dragging_keep_pieces_under_the_mouse(show):
    page = show(None, EXAMPLES / "warehouse.scen", "--agents", 3)
    page.set_viewport_size({"width": 800, "height": 600})
    reach(page, 0)
    before = page.evaluate("fewest.pieces()")
    x, y = before[0]["x"], before[0]["y"]
    page.mouse.move(x, y)
    page.mouse.wheel(0, -500)
    expect(page.locator("#stage")).to_have_class(re.compile("zoomed"))
    page.mouse.down()
    page.mouse.move(x + 40, y - 20)
    page.mouse.up()
    reach(page, 0)
    after = page.evaluate("fewest.pieces()")
    assert (after[0]["x"], after[0]["y"]) == pytest.approx((x + 40, y - 20), abs=3)
    assert abs(after[1]["x"] - after[0]["x"]) > 2 * abs(before[1]["x"] - x)
    assert page.locator("#piece strong").count() == 0


def test_the_player_works_in_a_notebooks_frame(show):
    page = show(GUARINI)
    page.goto("about:blank")
    page.set_content(fewest.solve(fewest.Puzzle(**GUARINI))._repr_html_())
    frame = page.frame_locator("iframe")
    frame.locator("#last").click()
    expect(frame.locator("#counter")).to_have_text("Move 16 of 16")


def test_side_by_side_is_the_timed_schedule(show):
    words = [EXAMPLES / "warehouse.scen", "--agents", 8, "--threads", 1]
    page = show(None, *words)
    page.click("#together")
    lines = run("solve", *words, "--format", "visualizer").stdout.splitlines()
    for time, line in enumerate(lines):
        page.fill("#scrub", str(time))
        cells = [piece["cell"].replace(", ", ",")[1:-1] for piece in page.evaluate("fewest.pieces()")]
        assert line == f"{time}:" + "".join(f"({cell})," for cell in cells)
    assert last_frame(page) == len(lines) - 1 > 10


def test_a_thousand_agents_and_170_000_moves(show, tmp_path):
    rows = random.Random(1).sample(range(1000), 1000)
    start, goal = ({str(y): [x, y] for y in rows} for x in (0, 170))
    plan = [{"from": [x, y], "to": [x + 1, y]} for y in rows for x in range(170)]
    (tmp_path / "plan.json").write_text(json.dumps({"plan": plan}))
    page = show({"board": "/".join(["." * 171] * 1000), "start": start, "goal": goal}, "-", tmp_path / "plan.json")
    for mode, frames in (("#together", 170), ("#single", 170_000)):
        page.click(mode)
        press(page, "Home", *["ArrowUp"] * 15, "Space")
        reach(page, frames)
        assert position(page) == {label: [str(cell)] for label, cell in goal.items()} and all(painted(page))


def test_an_impossible_puzzle_marks_its_evidence(show):
    page = show({"start": "A..B.", "goal": "B..A."})
    assert page.text_content("#reason") in run("solve", "-", stdin='{"start": "A..B.", "goal": "B..A."}').stdout
    marks = [mark.bounding_box() for mark in page.locator("#stage .marked-piece").all()]
    for mark, piece in zip(marks, page.evaluate("fewest.pieces()"), strict=True):
        assert abs(mark["x"] + mark["width"] / 2 - piece["x"]) < 2
    assert marks[0]["y"] > page.locator("#reason").bounding_box()["y"] and not page.is_visible("#play")


def test_users_text_stays_text(show):
    text = "</script><img src=x onerror=console.log(1)><!--"
    page = show({"title": text, "board": {"edges": [[text, "b"]]}, "start": {text: text}, "goal": {text: "b"}})
    press(page, "n", "End")
    reach(page, 1)
    assert page.title() == page.inner_text("h1") == text and page.locator("img").count() == 0
    assert page.inner_text("#piece strong").startswith("Piece </script><img")


@pytest.mark.parametrize("name", CASES)
def test_a_phone_in_the_dark(show, name):
    page = show(CASES[name][0])
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme="dark")
    reach(page, 0)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 23, 29)"
    for part in ("#stage", "#play", "#scrub"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)


def test_the_svg_moves_its_pieces_to_their_goals(show):
    page = show({"start": "A.B/#.#", "goal": "B.A/#.#"}, ending="svg")
    spots = """(share) => {
      const motions = [...document.querySelectorAll("animateTransform, animateMotion")];
      document.documentElement.pauseAnimations();
      document.documentElement.setCurrentTime(share * motions[0].getSimpleDuration());
      return motions.map((motion) => Math.round(motion.parentNode.getBoundingClientRect().x));
    }"""
    a, b = page.evaluate(spots, 0)
    assert a < b and page.evaluate(spots, 0.95) == [b, a]


def test_a_notebook_that_runs_no_script_shows_the_image(show):
    page = show(GUARINI)
    for thing in (fewest.Puzzle(**GUARINI), fewest.solve(fewest.Puzzle(**GUARINI))):
        page.goto("about:blank")
        # Scripts that come by `innerHTML` do not run.
        page.evaluate("html => { document.body.innerHTML = html }", thing._repr_html_())
        page.wait_for_function("document.querySelector('img').naturalWidth > 100")
        assert page.locator("iframe").count() == 0


def example(show, name, size=None):
    page = show(None, EXAMPLES / f"{name}.toml")
    if size:
        page.set_viewport_size(dict(zip(("width", "height"), size)))
    reach(page, 0)
    return page


@pytest.fixture
def fleet(show, tmp_path):
    """Opens 200 agents that each make 30 moves along a row of their own."""
    start, goal = ({str(y): [x, y] for y in range(200)} for x in (0, 30))
    plan = [{"from": [x, y], "to": [x + 1, y]} for y in range(200) for x in range(30)]
    (tmp_path / "plan.json").write_text(json.dumps({"plan": plan}))
    return show({"board": "/".join(["." * 32] * 200), "start": start, "goal": goal}, "-", tmp_path / "plan.json")


def test_a_double_click_on_a_row_stays_on_that_row(show):
    page = example(show, "guarini")
    press(page, "Home")
    page.locator("#moves li").nth(9).dblclick(delay=100)
    reach(page, 10)
    expect(page.locator("#moves [aria-current] span").first).to_have_text("10")


def test_only_a_click_on_a_row_goes_there(show):
    page = example(show, "guarini", (390, 720))
    row = page.locator("#moves li").nth(2)
    row.click(button="right")
    x, y = row.bounding_box()["x"] + 40, row.bounding_box()["y"] + 10
    finger = page.context.new_cdp_session(page)
    for kind, points in [("Start", [y]), *(("Move", [y - 10 * n]) for n in range(1, 7)), ("End", [])]:
        touches = [{"x": x, "y": at} for at in points]
        finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})
    page.wait_for_function("() => document.getElementById('scroller').scrollTop > 0")
    assert page.evaluate("fewest.frame()") == 0


@pytest.mark.parametrize("mode", ["single", "together"])
def test_any_move_can_be_read_without_going_there(fleet, mode):
    fleet.click(f"#{mode}")
    fleet.hover("#scroller")
    fleet.mouse.wheel(0, 24 * 1000)
    expect(fleet.locator("#moves li span").first).to_have_text({"single": "1001", "together": "6"}[mode])
    fleet.focus("#find")
    press(fleet, "Shift+Tab", "End")
    expect(fleet.locator("#moves li").last).to_have_text("6000199 [29, 199] → [30, 199]")
    expect(fleet.locator("#moves li").last).to_be_in_viewport()
    assert fleet.evaluate("fewest.frame()") == 0


def test_switching_the_mode_and_back_keeps_the_move_and_the_speed(fleet):
    fleet.click("#single")
    fleet.fill("#scrub", "100")
    fleet.select_option("#speed", "1")
    press(fleet, "m")
    assert fleet.input_value("#speed") == "1"
    press(fleet, "m")
    reach(fleet, 100)
    assert fleet.input_value("#speed") == "1"


def test_a_piece_is_found_by_name_and_brought_into_sight(fleet):
    press(fleet, *["+"] * 8, "/")
    fleet.keyboard.type("137")
    expect(fleet.locator("#piece strong")).to_have_text("Piece 137")
    reach(fleet, 0)
    piece = next(piece for piece in fleet.evaluate("fewest.pieces()") if piece["label"] == "137")
    stage = fleet.locator("#stage").bounding_box()
    assert 0 < piece["x"] - stage["x"] < stage["width"] and 0 < piece["y"] - stage["y"] < stage["height"]
    fleet.keyboard.type("x")
    expect(fleet.locator("#piece")).to_have_text("No piece is named “137x”.")


def test_pointing_at_a_cell_names_it(show):
    page = show({"board": "32x32", "start": {"a": [21, 17]}, "goal": {"a": [3, 4]}})
    (piece,) = page.evaluate("fewest.pieces()")
    page.mouse.move(piece["x"], piece["y"])
    expect(page.locator("#readout")).to_have_text("[21, 17]")


def test_runs_are_grouped_and_counted(show):
    page = example(show, "motor-garage")
    expect(page.locator("#moves li")).to_have_count(43)
    page.locator("#moves li").nth(9).click()
    expect(page.locator("#counter")).to_have_text(re.compile(rf"Run 10 of 43, move \d+ of {last_frame(page)}"))
    assert page.inner_text("#moves").count("→") == last_frame(page) > 43


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("guarini", "Bring the pieces to the goal in the fewest moves. A piece leaps like a knight"),
        ("motor-garage", "in the fewest runs. A piece steps to an empty neighbouring cell."),
        ("toads-and-frogs", "T steps right, or jumps right over a neighbour of another side."),
        ("depot", "over the least total length. A piece moves along a lane"),
    ],
)
def test_a_newcomer_is_told_the_task_the_rule_and_the_terms(show, name, words):
    page = example(show, name)
    assert words in page.text_content("#task").replace("`", "")
    terms = ["Plan:", "Bound:", "Gap:", *["Run:"] * (name == "motor-garage")]
    assert page.locator("#terms b").all_inner_texts() == terms


def test_a_phone_shows_board_goal_list_and_controls_together(show):
    page = example(show, "guarini", (390, 720))
    for part in ("#stage", "#goal", "#plan", "#scrub", "#play", "#speed"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    assert page.locator("#stage").bounding_box()["height"] > 220


def test_a_reason_uses_the_boards_own_names(show):
    page = example(show, "retrieval")
    reason = page.text_content("#reason")
    assert " e4" in reason and "[" not in reason


def test_long_numbers_are_grouped_and_the_counter_has_a_total(show):
    page = example(show, "far-checkers")
    assert page.inner_text("#headline").startswith("Optimal: 1,999,999,998 moves")
    expect(page.locator("#counter")).to_have_text("Move 0 of 1,999,999,998")
    press(page, "End")
    expect(page.locator("#counter")).to_contain_text("Move 1,999,999,998 of 1,999,999,998")


@pytest.mark.parametrize("part", ["#speed", "#keys summary"])
def test_space_plays_after_a_menu_was_used(show, part):
    page = example(show, "guarini")
    page.focus(part)
    press(page, "Space")
    expect(page.locator("#play")).to_have_attribute("aria-label", "Pause")


def test_a_block_is_chosen_by_any_of_its_cells(show):
    page = show({"blocks": True, "start": "AAA./bc..", "goal": ".AAA/????"})
    spots = {piece["label"]: piece for piece in page.evaluate("fewest.pieces()")}
    page.mouse.click(spots["A"]["x"] + 2 * (spots["c"]["x"] - spots["b"]["x"]), spots["A"]["y"])
    expect(page.locator("#piece strong")).to_have_text("Piece A")


def facts_of_piece(page):
    return dict(zip(*(page.locator(f"#piece {tag}").all_inner_texts() for tag in ("dt", "dd"))))


def test_a_vehicle_follows_the_curve_of_the_lane_that_it_names(show, tmp_path):
    # The curve is the slowest way, and the two lanes that would cost less than the straight one are closed.
    lanes = [
        {"from": "a", "to": "b", "id": "hill", "via": [[4, 3]], "cost": 12, "speed": 0.5},
        {"from": "a", "to": "b", "id": "flat", "cost": 5},
        {"from": "a", "to": "b", "id": "laden", "cost": 1, "loaded": True},
        {"from": "a", "to": "c", "cost": 1},
        {"from": "c", "to": "b", "cost": 1},
    ]
    board = {"arcs": lanes, "xy": {"a": [0, 0], "b": [8, 0], "c": [4, -3]}, "no_turn": [["a", "c", "b"]]}
    (tmp_path / "answer.json").write_text(json.dumps({"plan": [{"from": "a", "to": "b", "lane": "hill"}]}))
    page = show(
        {"board": board, "clearance": 1, "start": {"v": "a"}, "goal": {"v": "b"}}, "-", tmp_path / "answer.json"
    )
    assert "a → b by hill" in page.inner_text("#moves") and "Time 0 of 20," in page.inner_text("#counter")
    assert page.inner_text("#clearance") == "Clearance: 1 between vehicles' centres."

    def point_at(frame):
        page.fill("#scrub", str(frame))
        reach(page, frame)
        return page.evaluate("fewest.pieces()[0]")

    start, top, end = (point_at(last_frame(page) * half // 2) for half in range(3))
    assert (start["y"] - top["y"]) / (end["x"] - start["x"]) == pytest.approx(3 / 8, abs=0.01)
    press(page, "n")
    facts = facts_of_piece(page)
    assert [facts[name] for name in ("Length", "Cost", "Alone", "Detour")] == ["10", "12", "5", "7"]


def test_a_bare_site_names_its_nodes_and_keeps_its_ink_when_enlarged(show):
    places = {"west": [0, 0], "twin": [0, 0], "east": [40, 0], "north": [40, 30]}
    board = {"edges": [["west", "east"], ["east", "north"], ["north", "twin"]], "xy": places}
    page = show({"board": board | {"stations": {"<b>Dock": ["north"]}}, "clearance": 1})
    assert "west and twin have one place" in page.inner_text("#report")
    assert "Too near a cell or a lane" in page.inner_text("#legend")
    circle = page.locator("#stage .tight").bounding_box()
    page.mouse.move(circle["x"] + circle["width"] / 2, circle["y"] + circle["height"] / 2)
    expect(page.locator("#readout")).to_have_text("west, twin")

    page.fill("#find", "<b>dock")
    expect(page.locator("#piece")).to_have_text("Found <b>Dock (north).")
    name = page.locator("#stage .station-name")
    heights = []
    for _ in range(2):
        for _ in range(2):
            page.click("#zoom-in")
        reach(page, 0)
        heights.append(name.bounding_box()["height"])
    # The board has grown by 2.25, and the ink follows it in steps of 1.19.
    assert heights[1] < 1.5 * heights[0]


def test_a_route_names_its_stops_and_a_piece_waits_on_its_exit(show):
    stops = ["c1", {"at": "b1", "wait": 7}]
    page = show({"start": "v..", "goal": {"v": {"exit": ["b1"]}}, "stops": {"v": stops}})
    expect(page.locator("#moves li").nth(1)).to_contain_text("b1 → c1 (stop 1)")
    halfway = last_frame(page) // 2
    page.locator("#scrub").fill(str(halfway))
    reach(page, halfway)
    expect(page.locator("#counter")).to_have_text("Time 5 of 10, move 3 of 3")
    assert painted(page) == [True]
    page.locator("#scrub").blur()
    press(page, "n")
    expect(page.locator("#piece")).to_contain_text("Stops2")
    expect(page.locator("#piece")).not_to_contain_text("Detour")
