"""The playground in a browser that is slow to store, is full, will not store, or has what an earlier release stored."""

import json
import random
from pathlib import Path

import pytest
from playground_steps import (
    PAGE,
    has_text,
    history_of,
    is_stored,
    pick,
    shelf_is,
    stands,
    step_right,
    stroke,
    text_is,
    titled,
    upload,
    write,
)
from playwright.sync_api import expect

pytest_plugins = ["playground_fixtures"]

# The storage and a link as the page of version 0.2.0 wrote them. The file never changes.
RELEASE = json.loads(Path(__file__).with_name("playground_0_2_0.json").read_text(encoding="utf-8"))
OLD_VERSIONS = json.loads(RELEASE["localStorage"]["fewest-playground-1"])
OLD_TITLES = ["Knights", "Cars", "Klotski", "Pocket"]


def blocked(name):
    """What a browser does where the user has turned site data off."""
    return f"Object.defineProperty(self, '{name}', {{ get() {{ throw new DOMException('', 'SecurityError'); }} }});"


def upgraded(visit, storage, address="", script=None):
    """The page's first visit to a browser that has this in `localStorage`."""
    fill = f"if (localStorage.length === 0) Object.assign(localStorage, {json.dumps(storage)});"
    return visit(PAGE.as_uri() + address, script=fill + (script or ""))


def test_the_shelf_outlives_the_browser(launch, visit, tmp_path):
    with launch(tmp_path) as context:
        page = visit(context=context)
        write(page, titled("Mine"))
        is_stored(page, versions=2)
    with launch(tmp_path) as context:
        page = visit(context=context)
        pick(page, "Edit", "Mine")
        text_is(page, titled("Mine"))


@pytest.mark.parametrize("leaving", ["reload", "close"])
def test_a_tab_that_leaves_before_the_database_has_written_loses_nothing(visit, leaving):
    page = visit()
    write(page, titled("Mine"))
    is_stored(page, versions=2)
    other = visit(context=page.context)
    # No other transaction begins while this one has a request under way.
    other.evaluate("""() => new Promise((resolve) => (indexedDB.open("fewest-playground").onsuccess = ({ target }) => {
        const store = target.result.transaction("records", "readwrite").objectStore("records");
        const spin = () => self.isReleased || (store.count().onsuccess = () => resolve(void spin()));
        spin();
    }))""")
    page.fill("#text", "# Last words\n" + titled("Mine"))
    if leaving == "reload":
        page.reload()
    else:
        page.close()
    other.evaluate("self.isReleased = true")
    is_stored(other, versions=3)
    pick(other, "Edit", "Mine")
    text_is(other, "# Last words\n" + titled("Mine"))
    other.wait_for_function("() => localStorage.length === 0")


def test_a_browser_that_will_not_store_says_so_and_the_shelf_lasts_as_long_as_the_tab(visit):
    page = visit(script=blocked("indexedDB") + blocked("localStorage") + blocked("BroadcastChannel"))
    expect(page.locator("#warning")).to_contain_text("This browser will not store your work")
    write(page, titled("One"), "play")
    step_right(page)
    write(page, titled("Two"))
    shelf_is(page, ["Two", "One"])
    pick(page, "Play", "One")
    stands(page, "A on b1")
    expect(page.locator("#warning")).to_be_visible()
    with page.expect_event("dialog") as question:
        page.close(run_before_unload=True)
    assert question.value.type == "beforeunload"
    question.value.dismiss()
    stands(page, "A on b1")


def test_work_is_stored_once_the_browser_allows_it(visit):
    page = visit(script="const database = indexedDB; delete self.indexedDB; self.allow = () => (indexedDB = database);")
    write(page, titled("Mine"))
    page.reload()
    text_is(page, titled("Mine"))
    expect(page.locator("#warning")).to_be_visible()
    page.evaluate("() => { allow(); document.getElementById('retry').click(); }")
    expect(page.locator("#warning")).to_be_hidden()
    is_stored(page, versions=2)


def test_a_full_store_says_so_drops_nothing_and_still_takes_what_fits(launch, visit, hosted, tmp_path):
    # Without a profile on the disk, Chromium may go on counting a write that it has refused.
    with launch(tmp_path) as context:
        devtools = context.new_cdp_session(context.pages[0])
        origin = hosted.rsplit("/", 1)[0]
        context.pages[0].goto(origin)
        devtools.send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": 500_000})
        page = visit(hosted, context)
        write(page, titled("Small"))
        # The browser compresses what it stores.
        large = f"{titled('Large')}# {random.Random(1).randbytes(500_000).hex()}\n"
        page.set_input_files("#picker", upload("large.toml", large.encode()))
        expect(page.locator("#warning")).to_contain_text("The browser's storage is full")
        write(page, titled("Later"))
        is_stored(page, versions=4)
        shelf_is(page, ["Later", "Large", "Small"])
        expect(page.locator("#warning")).to_be_visible()
        pick(page, "Delete", "Large")
        page.click("#delete")
        expect(page.locator("#warning")).to_be_hidden()
        page.reload()
        shelf_is(page, ["Later", "Small"])


def test_what_the_last_release_stored_is_on_the_shelf_with_every_version(visit):
    page = upgraded(visit, RELEASE["localStorage"])
    shelf_is(page, OLD_TITLES)
    expected = [version["text"] for version in OLD_VERSIONS]
    for title, versions in zip(OLD_TITLES, (1, 3, 1, 2)):
        pick(page, "Edit", title)
        text_is(page, expected.pop())
        for _ in range(versions - 1):
            page.click("#undo")
            text_is(page, expected.pop())
        expect(page.locator("#undo")).to_be_disabled()
    assert expected == []
    assert page.evaluate("({ ...localStorage })") == RELEASE["localStorage"]


def test_the_last_releases_games_go_on_and_its_drawings_can_be_mended(visit):
    page = upgraded(visit, RELEASE["localStorage"], "#play")
    stands(page, "W on b3")
    for title, piece, undone in (("Klotski", "h on c1", "h on a1"), ("Pocket", "A on b2", "A on b1")):
        pick(page, "Play", title)
        stands(page, piece)
        page.click("#back")
        stands(page, undone)
    pick(page, "Edit", "Cars")
    expect(page.locator("#error")).to_be_visible()
    page.click("#tool-erase")
    stroke(page, "#start-board", (0, 1))
    has_text(page, "AA.\n...")
    expect(history_of(page)).to_have_count(4)


def test_a_new_title_alone_does_not_split_a_puzzle_of_the_last_release(visit):
    texts = [titled("Draft"), titled("Renamed"), titled("Other").replace("#.#", "..#")]
    versions = [{"text": text, "sketch": None, "turns": []} for text in texts]
    shelf_is(upgraded(visit, {"fewest-playground-1": json.dumps(versions)}), ["Other", "Renamed"])


def test_the_last_releases_puzzles_are_taken_once_and_stay_deleted(visit):
    page = upgraded(visit, RELEASE["localStorage"])
    pick(page, "Delete", "Cars")
    page.click("#delete")
    is_stored(page, versions=4)
    page.reload()
    for tab in (page, visit(context=page.context)):
        shelf_is(tab, ["Knights", "Klotski", "Pocket"])


def test_the_last_releases_puzzles_are_shown_without_a_database(visit):
    page = upgraded(visit, RELEASE["localStorage"], script=blocked("indexedDB"))
    shelf_is(page, OLD_TITLES)


def test_the_last_releases_link_opens(visit):
    page = visit(PAGE.as_uri() + RELEASE["link"])
    expect(page.locator("#name")).to_have_text("Pocket")
    page.click("#to-make")
    text_is(page, OLD_VERSIONS[1]["text"])


@pytest.mark.parametrize("damaged", ['[{"text": "sta', "7", '[null, {"text": 3}]'])
def test_damaged_storage_does_not_stop_the_page(visit, damaged):
    page = upgraded(visit, {"fewest-playground-1": damaged, "fewest-playground-journal-1": damaged})
    write(page, titled("Mine"))
    shelf_is(page, ["Mine"])
