"""Uses the page as a person would, at any width."""

import re
import shutil
from urllib.parse import urlsplit

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from qingtian_adapters.explorer.signing_in import Door
from qingtian_adapters.home import Home

WIDTHS = {"wide": 1440, "compact": 900, "narrow": 380}
_AXE = Axe()
_OVERFLOWING = """() => [...document.querySelectorAll("html, .pane, #top, #tree-scroll, #analysis, .log")]
  .filter((each) => each.checkVisibility({visibilityProperty: true}) && each.scrollWidth > each.clientWidth + 1)
  .map((each) => each.id || each.className || each.tagName)"""
expect.set_options(timeout=15_000)


def chromium(playwright):
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    return playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)


def link_for(url):
    return Door(Home.find(), urlsplit(url).port).new_link(url)


class Explorer:
    def __init__(self, page, url):
        self.page, self.url, self.complaints, self.calls = page, url, [], []
        page.set_default_timeout(15_000)
        page.on("console", lambda said: said.type in ("error", "warning") and self.complaints.append(said.text))
        page.on("pageerror", lambda error: self.complaints.append(error.stack))
        page.on("request", self._note)
        self.pane = page.locator(".pane:visible")
        self.tabs = page.get_by_role("tab")
        self.selected_tab = page.get_by_role("tab", selected=True)
        self.panel = page.locator("#analysis")

    def _note(self, request):
        if not request.url.startswith(self.url):
            self.complaints.append(request.url)
        elif request.method == "POST":
            self.calls.append(request.url.rpartition("/api/")[2])

    def sign_in(self):
        self.page.goto(link_for(self.url))
        self.page.wait_for_selector("#tree .row, #tree-state .state", state="attached")
        return self

    def assert_quiet(self):
        assert self.complaints == []

    def assert_usable(self):
        assert self.page.evaluate(_OVERFLOWING) == []
        violations = _AXE.run(self.page).response["violations"]
        serious = [each for each in violations if each["impact"] in ("serious", "critical")]
        assert [(each["id"], [node["html"] for node in each["nodes"]]) for each in serious] == []

    def show_tree(self):
        if not self.page.locator("#side").is_visible():
            self.back_from_the_panel()
            self.page.click("#folder")

    def back_from_the_panel(self):
        if (back := self.panel.get_by_role("button", name="Back")).is_visible():
            back.click()

    def row(self, *path):
        """The row at the end of a path of labels, each a regular expression. The folders on the way are opened."""
        self.show_tree()
        at = -1
        for level, label in enumerate(path, start=1):
            find = """([at, level, label]) => {
              const rows = [...document.querySelectorAll("#tree .row")];
              for (let n = at + 1; n < rows.length && rows[n].ariaLevel >= level; n++) {
                const text = [...rows[n].children].map((each) => each.textContent).join(" ").trim();
                if (rows[n].ariaLevel == level && new RegExp(`^${label}`).test(text)) return n + 1;
              }
            }"""
            at = self.page.wait_for_function(find, arg=[at, level, label]).json_value() - 1
            row = self.page.locator("#tree .row").nth(at)
            if level < len(path) and row.get_attribute("aria-expanded") == "false":
                row.click(position={"x": 60, "y": 12})
        return row

    def open(self, *path):
        self.row(*path).click(position={"x": 60, "y": 12})
        expect(self.pane.locator(".document, .state:not(.waiting)").first).to_be_visible()

    def under(self, root):
        """The text of each row that is shown beneath a root."""
        self.row(root)
        # In one step, since a row that is redrawn meanwhile has no layout to give its text.
        texts = self.page.evaluate("[...document.querySelectorAll('#tree .row')].map(r => [r.ariaLevel, r.innerText])")
        rows = [text.replace("\n", " ") if level != "1" else f"\0{text}" for level, text in texts]
        rest = rows[rows.index(f"\0{root}") + 1 :]
        return rest[: next((at for at, row in enumerate(rest) if row[0] == "\0"), None)]

    def ask(self, question):
        self.page.fill("#question", question)
        self.page.press("#question", "Enter")
        return self.pane.locator(".outcome")

    def details(self):
        """Of the selected document, by name."""
        self.pane.locator(".document-head summary").click()
        facts = self.pane.locator(".document-head dl")
        expect(facts).to_be_visible()
        return dict(zip(facts.locator("dt").all_inner_texts(), facts.locator("dd").all_inner_texts(), strict=True))

    def cited(self):
        expect(self.pane.locator(".cited").first).to_be_in_viewport()
        return re.sub(r"\s+", " ", " ".join(self.pane.locator(".cited").all_inner_texts())).strip()

    def button(self, name):
        return self.panel.get_by_role("button", name=name, exact=True)

    def connect(self):
        self.page.click("#analyse")
        self.button("Connect").click()

    def send(self, request):
        expect(self.button("Send")).to_be_visible()
        self.panel.locator("textarea").fill(request)
        self.button("Send").click()
