"""The playground's shelf in one tab: nothing but Delete takes a puzzle, a version or a game away."""

import re

import pytest
from playground_steps import (
    LASTING_NEWS,
    PAGE,
    POCKET,
    has_text,
    history_of,
    is_stored,
    link_of,
    move,
    pick,
    shelf_is,
    stands,
    step_right,
    step_up,
    text_is,
    titled,
    upload,
    write,
)
from playwright.sync_api import expect

pytest_plugins = ["playground_fixtures"]

# Types a value. What follows in the same script comes before any worker or database can answer.
TYPE = """const field = document.getElementById(id);
    field.focus();
    field.value = value;
    field.dispatchEvent(new InputEvent("input"));"""


def test_versions_that_were_undone_survive_a_reload(page):
    write(page, titled("One"))
    for title in ("Two", "Three"):
        page.fill("#text", titled(title))
    for title in ("Two", "One"):
        page.click("#undo")
        text_is(page, titled(title))
    page.reload()
    text_is(page, titled("One"))
    for title in ("Two", "Three"):
        page.click("#redo")
        text_is(page, titled(title))
    expect(page.locator("#redo")).to_be_disabled()


def test_a_change_after_undo_leaves_the_later_versions_in_the_history(page):
    write(page, titled("One"))
    page.fill("#text", titled("Two"))
    expect(page.locator("#title")).to_have_value("Two")
    page.click("#undo")
    text_is(page, titled("One"))
    page.fill("#text", titled("Other"))
    page.reload()
    text_is(page, titled("Other"))
    rows = history_of(page)
    expect(rows.locator("b")).to_have_text(["Other", "Two", "One", "My puzzle"])
    rows.nth(1).click()
    text_is(page, titled("Two"))
    page.click("#undo")
    text_is(page, titled("Other"))


def test_the_number_of_versions_has_no_limit(page):
    write(page, titled("First"))
    texts = [f"# {number}\n{POCKET}" for number in range(250)]
    page.evaluate(f"([id, values]) => {{ for (const value of values) {{ {TYPE} }} }}", ["text", texts])
    page.reload()
    text_is(page, texts[-1])
    rows = history_of(page)
    expect(rows).to_have_count(252)
    rows.nth(250).click()
    text_is(page, titled("First"))


def test_keys_in_a_row_are_one_version_and_typing_over_a_selection_is_another(visit):
    page = visit(script="performance.now = () => 0;")
    write(page, POCKET)
    page.reload()
    text_is(page, POCKET)
    page.press("#text", "Control+End")
    page.keyboard.type("# note")
    page.keyboard.press("Control+a")
    page.keyboard.type("x")
    for text in (POCKET + "# note", POCKET):
        page.click("#undo")
        text_is(page, text)


@pytest.mark.parametrize("way", ["card", "new", "file", "link"])
def test_another_puzzle_leaves_mine_on_the_shelf_with_its_game_and_says_so(visit, way):
    page = visit(script=LASTING_NEWS)
    write(page, titled("Mine"), "play")
    step_right(page)
    if way == "card":
        page.click("#home")
        page.get_by_label("Play Klotski").click()
    elif way == "new":
        page.click("#menu [data-do=new]")
    elif way == "file":
        page.set_input_files("#picker", upload("theirs.toml", titled("Theirs").encode()))
    else:
        sender = visit()
        write(sender, titled("Theirs"))
        page.goto(link_of(sender))
    expect(page.locator("#notice")).to_contain_text("“Mine” is on your shelf")
    expect(page).not_to_have_title("Mine · fewest")
    page.reload()
    shelf_is(page, ["Mine"] if way in ("card", "new") else ["Theirs", "Mine"])
    expect(page.locator("#own .status").last).to_have_text("Played 1 move")
    pick(page, "Play", "Mine")
    stands(page, "A on b1")
    page.click("#to-make")
    page.click("#undo")
    has_text(page, "My puzzle")


def test_the_notice_and_the_browsers_back_button_lead_to_the_last_puzzle(visit):
    page = visit(script=LASTING_NEWS)
    write(page, titled("Mine"))
    for go_back in (page.get_by_text("Back to it").click, page.go_back):
        page.click("#menu [data-do=new]")
        has_text(page, "My puzzle")
        go_back()
        text_is(page, titled("Mine"))


def test_an_example_goes_on_the_shelf_once_it_is_played_and_its_card_goes_on_with_the_game(page):
    page.get_by_label("Play Klotski").click()
    page.reload()
    stands(page, "h on a1")
    shelf_is(page, [])
    page.get_by_label("Play Klotski").click()
    move(page, "h on a1", (0, 4), (1, 4), "h on b1")
    page.reload()
    shelf_is(page, ["Klotski"])
    page.get_by_label("Play Klotski").click()
    stands(page, "h on b1")
    shelf_is(page, ["Klotski"])


def test_large_maps_and_their_edits_push_nothing_out(page):
    write(page, titled("Small"))
    board = "type octile\nheight 800\nwidth 800\nmap\n" + "@" + "." * 799 + "\n" + ("." * 800 + "\n") * 799
    rows = "version 1\n0\tm.map\t800\t800\t1\t0\t3\t0\t2\n"
    page.set_input_files("#picker", [upload("m.scen", rows.encode()), upload("m.map", board.encode())])
    expect(page).to_have_url(re.compile("#solve/"))
    page.click("#to-make")
    expect(page.locator("#text")).to_be_visible()
    # Together these are more than `localStorage` holds.
    edit = "(field, number) => { field.value += `# ${number}\\n`; field.dispatchEvent(new InputEvent('input')); }"
    for number in range(9):
        page.locator("#text").evaluate(edit, number)
    is_stored(page, versions=12)
    page.reload()
    expect(page.locator("#text")).to_be_visible()
    text = page.input_value("#text")
    assert len(text) > 640_000 and text.endswith("# 7\n# 8\n")
    expect(history_of(page)).to_have_count(10)
    page.keyboard.press("Escape")
    pick(page, "Edit", "Small")
    text_is(page, titled("Small"))
    expect(page.locator("#warning")).to_be_hidden()


@pytest.mark.parametrize(("field", "value"), [("title", "Typed"), ("text", titled("Typed"))])
def test_what_is_typed_survives_a_reload_in_the_same_instant(page, field, value):
    page.click("#menu [data-do=new]")
    has_text(page, "My puzzle")
    with page.expect_event("load"):
        page.evaluate(f"([id, value]) => {{ {TYPE} location.reload(); }}", [field, value])
    has_text(page, 'title = "Typed"')
    expect(page.locator("#title")).to_have_value("Typed")
    shelf_is(page, ["Typed"])


def test_a_title_is_in_a_link_and_a_file_that_are_made_in_the_same_instant(visit):
    page = visit()
    write(page, POCKET)
    press = f"([id, value, button]) => {{ {TYPE} document.getElementById(button).click(); }}"
    with page.expect_download() as download:
        page.evaluate(press, ["title", "Saved", "save-puzzle"])
    assert download.value.suggested_filename == "saved.toml"
    assert 'title = "Saved"' in download.value.path().read_text()
    page.evaluate(press, ["title", "Shared", "share"])
    expect(page.locator("#link")).to_be_visible()
    expect(visit(page.input_value("#link")).locator("#name")).to_have_text("Shared")


def test_a_title_that_is_typed_key_by_key_is_one_version_and_keeps_its_place(page):
    write(page, titled("Old"))
    page.fill("#title", "")
    page.keyboard.type('A "new" name')
    has_text(page, "name")
    assert page.input_value("#text") == f"title = 'A \"new\" name'\n{POCKET}"
    page.click("#undo")
    text_is(page, titled("Old"))
    expect(page.locator("#title")).to_have_value("Old")


def test_restart_is_undone_even_after_a_move_and_a_reload(page):
    write(page, POCKET, "play")
    step_right(page)
    step_up(page)
    page.click("#restart")
    expect(page.locator("#remark")).to_contain_text("Undo brings back your game")
    step_right(page)
    page.reload()
    stands(page, "A on b1")
    for piece in ("A on a1", "A on b2"):
        page.click("#back")
        stands(page, piece)
    expect(page.locator("#yours")).to_have_text("2")


def test_a_move_that_was_undone_is_redone_after_a_reload(page):
    write(page, POCKET, "play")
    step_right(page)
    page.click("#back")
    stands(page, "A on a1")
    page.reload()
    stands(page, "A on a1")
    page.click("#forward")
    stands(page, "A on b1")
    expect(page.locator("#forward")).to_be_disabled()


def test_a_game_goes_on_through_a_title_and_a_comment_and_stays_behind_when_the_puzzle_changes(page):
    write(page, POCKET, "play")
    step_right(page)
    page.click("#to-make")
    page.fill("#text", "# A note\n" + titled("Named"))
    page.click("#to-play")
    expect(page.locator("#name")).to_have_text("Named")
    step_up(page)
    page.click("#to-make")
    page.fill("#text", titled("Named").replace("#.#", "..#"))
    page.click("#to-play")
    stands(page, "A on a1")
    expect(page.locator("#remark")).to_contain_text("History has your game")
    history_of(page).filter(has_text="Played 2 moves").click()
    stands(page, "A on b2")


def test_delete_asks_first_and_takes_that_puzzle_alone(page):
    for title in ("Kept", "Doomed"):
        write(page, titled(title))
    pick(page, "Delete", "Doomed")
    expect(page.locator("#deleting")).to_contain_text("all its 2 versions")
    page.keyboard.press("Enter")
    shelf_is(page, ["Doomed", "Kept"])
    pick(page, "Delete", "Doomed")
    page.click("#delete")
    shelf_is(page, ["Kept"])
    is_stored(page, versions=2)
    page.reload()
    shelf_is(page, ["Kept"])


def test_a_title_stays_text_on_the_shelf_and_fits_a_phone(visit):
    page = visit(viewport={"width": 340, "height": 700})
    title = "<img src=x onerror=alert(1)>" + "W" * 200
    write(page, titled(title))
    expect(history_of(page).first).to_contain_text(title)
    assert page.locator("#history").evaluate("dialog => dialog.scrollWidth <= dialog.clientWidth")
    page.keyboard.press("Escape")
    pick(page, "Delete", title)
    expect(page.locator("#doomed")).to_have_text(title)
    expect(page.locator("#delete")).to_be_in_viewport(ratio=1)
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_an_address_from_another_browsers_shelf_says_what_to_do(visit):
    page = visit(f"{PAGE.as_uri()}#play/unknown")
    expect(page.locator("#notice")).to_contain_text("not on this browser's shelf; Share makes a link")
    expect(page.locator("#gallery")).to_be_visible()
