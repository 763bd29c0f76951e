"""Several tabs of the playground share one shelf."""

import pytest
from playground_steps import (
    PAGE,
    history_of,
    is_stored,
    move,
    pick,
    shelf_is,
    stands,
    step_right,
    step_up,
    text_is,
    titled,
    write,
)
from playwright.sync_api import expect

pytest_plugins = ["playground_fixtures"]

# A tab that hears nothing of the others, as when the browser has put it to sleep.
ASLEEP = """self.BroadcastChannel = class extends BroadcastChannel { addEventListener() {} };
    for (const type of ["focus", "storage", "visibilitychange"]) {
        addEventListener(type, (event) => event.stopImmediatePropagation(), true);
    }"""


@pytest.fixture(params=["disk", "host"])
def first(request, visit):
    """A tab in which a puzzle was made."""
    page = visit(PAGE.as_uri() if request.param == "disk" else request.getfixturevalue("hosted"))
    write(page, titled("Mine"))
    is_stored(page, versions=2)
    return page


def test_what_another_tab_types_plays_and_picks_leaves_a_puzzle_alone(visit, first):
    second = visit(first.url.split("#")[0], first.context)
    write(second, titled("Other"), "play")
    step_right(second)
    second.click("#home")
    second.get_by_label("Play Klotski").click()
    move(second, "h on a1", (0, 4), (1, 4), "h on b1")
    first.reload()
    text_is(first, titled("Mine"))
    second.reload()
    stands(second, "h on b1")
    for tab in (first, second):
        shelf_is(tab, ["Klotski", "Other", "Mine"])


def test_two_tabs_on_one_puzzle_follow_each_others_changes_and_moves(visit, first):
    second = visit(first.url, first.context)
    text_is(second, titled("Mine"))
    second.fill("#text", titled("Second"))
    text_is(first, titled("Second"))
    first.fill("#title", "First")
    text_is(second, titled("First"))
    expect(second.locator("#title")).to_have_value("First")
    for tab in (first, second):
        tab.click("#to-play")
    step_right(first)
    step_up(second)
    stands(first, "A on b2")
    expect(history_of(first).locator("b")).to_have_text(["First", "Second", "Mine", "My puzzle"])


def test_changes_that_cross_are_both_kept(visit, first):
    second = visit(first.url, first.context, ASLEEP)
    text_is(second, titled("Mine"))
    first.fill("#text", titled("First"))
    expect(first.locator("#title")).to_have_value("First")
    is_stored(first, versions=3)
    second.fill("#text", titled("Second"))
    expect(first.locator("#notice")).to_contain_text("What you had here is in its history")
    text_is(first, titled("Second"))
    history_of(first).filter(has_text="First").click()
    text_is(first, titled("First"))


def test_games_that_cross_are_both_kept(visit, first):
    first.click("#to-play")
    second = visit(first.url, first.context, ASLEEP)
    stands(second, "A on a1")
    step_right(first)
    step_up(first)
    move(second, "B on c1", (2, 1), (1, 1), "B on b1")
    stands(first, "B on b1")
    history_of(first).filter(has_text="Played in another tab").click()
    stands(first, "A on b2")


def test_a_tab_that_wakes_catches_up(visit, first):
    second = visit(first.url, first.context, "BroadcastChannel.prototype.addEventListener = () => {};")
    text_is(second, titled("Mine"))
    first.fill("#text", titled("Later"))
    is_stored(first, versions=3)
    second.evaluate("dispatchEvent(new Event('focus'))")
    text_is(second, titled("Later"))


@pytest.mark.parametrize("is_asleep", [False, True])
def test_a_puzzle_that_another_tab_deletes_can_be_kept(visit, first, is_asleep):
    second = visit(first.url, first.context, ASLEEP if is_asleep else None)
    text_is(second, titled("Mine"))
    pick(first, "Delete", "Mine")
    first.click("#delete")
    is_stored(first, versions=0)
    if is_asleep:
        second.fill("#text", "# Typed too late\n" + titled("Mine"))
    expect(second.locator("#notice")).to_contain_text("deleted from your shelf")
    shelf_is(first, [])
    second.locator("#notice").get_by_text("Keep it").click()
    pick(first, "Edit", "Mine")
    text_is(first, "# Typed too late\n" * is_asleep + titled("Mine"))
