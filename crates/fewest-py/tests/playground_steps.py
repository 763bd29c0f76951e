"""What a user does in the playground, and what the page then shows."""

import json
import re

from playwright.sync_api import expect
from support import ROOT

PAGE = ROOT / "target/playground/index.html"
POCKET = 'start = "#.#/A.B"\ngoal = "#.#/B.A"\n'
# News goes away after seven seconds, which a slow machine could miss.
LASTING_NEWS = "const later = setTimeout; self.setTimeout = (act, delay) => delay === 7000 || later(act, delay);"


def titled(title):
    return f'title = "{title}"\n{POCKET}'


def write(page, text, screen="make"):
    page.click("#menu [data-do=new]")
    expect(page).to_have_url(re.compile("#make/new$"))
    expect(page.locator("#text")).to_be_visible()
    page.fill("#text", text if isinstance(text, str) else json.dumps(text))
    expect(page.locator("#title")).not_to_have_value("My puzzle")
    page.click(f"#to-{screen}")


def point(page, board, x, y):
    """The middle of a cell, in the window."""
    script = "(svg, [x, y]) => { const p = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM()); return [p.x, p.y] }"
    return page.locator(board).evaluate(script, [100 * x + 50, 100 * y + 50])


def stroke(page, board, first, *others):
    page.mouse.move(*point(page, board, *first))
    page.mouse.down()
    for cell in others:
        page.mouse.move(*point(page, board, *cell), steps=3)
    page.mouse.up()


def stands(page, piece):
    expect(page.locator(f'#table [aria-label="{piece}"]')).to_have_count(1)


def has_text(page, part):
    expect(page.locator("#text")).to_have_value(re.compile(re.escape(part)))


def headline(page):
    return page.frame_locator("#answer iframe").locator("#headline")


def upload(name, content):
    return {"name": name, "mimeType": "text/plain", "buffer": content}


def text_is(page, text):
    expect(page.locator("#text")).to_be_visible()
    expect(page.locator("#text")).to_have_value(text)


def move(page, before, cell, target, after):
    """Drags the piece that stands as `before` says, until it stands as `after` says."""
    stands(page, before)
    expect(page.locator("#table")).to_be_visible()
    stroke(page, "#table", cell, target)
    stands(page, after)
    page.wait_for_selector("#table:not([aria-busy=true])")


def step_right(page):
    """The first move in `POCKET`."""
    move(page, "A on a1", (0, 1), (1, 1), "A on b1")


def step_up(page):
    """The second move in `POCKET`."""
    move(page, "A on b1", (1, 1), (1, 0), "A on b2")


def shelf_is(page, titles):
    page.click("#home")
    expect(page.locator("#gallery")).to_be_visible()
    expect(page.locator("#own h3")).to_have_text(titles)


def pick(page, action, title):
    """Presses Play, Edit or Delete on a puzzle of the shelf."""
    page.click("#home")
    page.get_by_label(f"{action} your {title}", exact=True).click()


def history_of(page):
    page.click("#recall")
    expect(page.locator("#history")).to_be_visible()
    return page.locator("#versions button")


def link_of(page):
    page.click("#share")
    expect(page.locator("#link")).to_be_visible()
    link = page.input_value("#link")
    page.keyboard.press("Escape")
    return link


def is_stored(page, versions):
    """Waits until the database itself has the texts of so many versions."""
    page.evaluate(
        """async (wanted) => {
            const resultOf = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
            const database = await resultOf(indexedDB.open("fewest-playground"));
            const texts = IDBKeyRange.bound(["text"], ["text", []]);
            const count = () => resultOf(database.transaction("records").objectStore("records").count(texts));
            for (const began = Date.now(); (await count()) !== wanted; ) {
                if (Date.now() - began > 120000) throw new Error(`${await count()} versions are stored`);
            }
            database.close();
        }""",
        versions,
    )
