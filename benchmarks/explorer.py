"""The explorer in Chromium: `python -m benchmarks.explorer`. Times are taken inside the page."""

import os
import subprocess
from contextlib import contextmanager
from statistics import median
from time import sleep

from playwright.sync_api import sync_playwright

from benchmarks.corpus import NOW
from benchmarks.shapes import generate
from benchmarks.timing import QT, p50_p95, scratch_folder
from qingtian_adapters import open_memory
from tests.explorer.driver import chromium, link_for
from tests.http.servers import process
from tests.samba import PASSWORD, Samba
from tests.samples import write

_WATCH = """
window.shown = (holds) => new Promise((resolve) => {
  const look = () => holds() && (watch.disconnect(), requestAnimationFrame(() => resolve(performance.now())));
  const watch = new MutationObserver(look);
  watch.observe(document, {subtree: true, childList: true});
  look();
});
window.tree = shown(() => document.querySelector('#tree [aria-level="2"][aria-expanded]'));
window.cited = shown(() => document.querySelector(".cited"));
window.longest = 0;
new PerformanceObserver((tasks) => tasks.getEntries().forEach((task) => (longest = Math.max(longest, task.duration))))
  .observe({type: "longtask"});
"""
_OPEN = """async ([bare, id]) => {
  let started = performance.now();
  await (await fetch("/memory/api/page", {method: "POST", body: JSON.stringify({id: bare})})).json();
  const fetched = performance.now() - started;
  await new Promise((resolve) => setTimeout(resolve, 50));
  const link = Object.assign(document.body.appendChild(document.createElement("a")), {href: `/memory?id=${id}`});
  started = performance.now();
  link.click();
  return [fetched, (await shown(() => document.querySelector(".pane:not([hidden]) .document"))) - started];
}"""
FRAME = 1000 / 60


@contextmanager
def explorer(browser, location, home):
    os.environ["QINGTIAN_HOME"] = str(home)
    subprocess.run([*QT, "store", "add", str(location)], check=True, capture_output=True)
    with open_memory() as memory:
        ids = [source.id for source in memory.sources().sources]
    with process("ui", "--no-browser", "--now", NOW) as server, browser.new_context() as context:
        context.add_init_script(_WATCH)
        page = context.new_page()
        page.goto(link_for(server.url))
        yield page, ids


def browse(label, page, ids):
    first, paints = page.evaluate("tree"), []
    page.wait_for_selector(".day.found")
    for _ in range(15):
        page.reload()
        paints.append(page.evaluate("tree"))
        page.wait_for_selector(".day.found")
    fetched, opened = zip(*(page.evaluate(_OPEN, pair) for pair in zip(ids[:20], ids[-20:], strict=True)), strict=True)
    print(
        f"{label}: tree after {first:.0f} ms on a new server, then {p50_p95(paints)}; bare fetch {p50_p95(fetched)}, "
        f"document {p50_p95(opened)}, allowed {2 * median(fetched) + FRAME:.0f}"
    )


if __name__ == "__main__":
    os.umask(0o022)
    with (
        sync_playwright() as playwright,
        chromium(playwright) as browser,
        scratch_folder() as scratch,
        Samba() as samba,
    ):
        os.environ["QINGTIAN_SMB_PASSWORD"] = PASSWORD
        stores = {f"{size:,} files": generate("outlines", scratch / str(size), size) for size in (200, 20_000)}
        stores["2,000 over SMB"] = samba.location(generate("outlines", samba.folder / "notes", 2_000).name)
        days = "".join(
            f"## Part {n}\n\n" + "The kiln held its temperature through the night.\n" * 20 for n in range(31_500)
        )
        log = write(scratch / "log", {"log.md": days})
        sleep(2.5)
        for label, location in stores.items():
            with explorer(browser, location, scratch / f"home of {label}") as opened:
                browse(label, *opened)
        with explorer(browser, log, scratch / "home") as (page, (id,)):
            page.goto(f"{page.url}?id={id}&lines=500000-500003")
            taken, longest = page.evaluate("cited"), page.evaluate("longest")
            print(
                f"{len(days) / (1 << 20):.0f} MiB log: cited lines after {taken:.0f} ms, longest task {longest:.0f} ms"
            )
