"""Tabs, answers, citations and long documents, in a real browser."""

import json
from concurrent.futures import ThreadPoolExecutor

import anyio
import httpx2
import mcp
import pytest
from mcp.client.streamable_http import streamable_http_client
from playwright.sync_api import expect

from tests.http.servers import bearing, new_token
from tests.samples import KILN, LAST_NIGHT, write

EVENING, SHORT = ("Sources", "nas", "Glaze"), ("Sources", "nas", "2026", "2026-09-12")


@pytest.fixture(autouse=True)
def added(nas, qt):
    qt("store", "add", nas)


def test_a_document_has_one_tab_which_keeps_its_place_and_outlives_filters(user, start):
    ui = start()
    ui.open(*EVENING)
    ui.pane.evaluate("pane => (pane.scrollTop = 900)")
    ui.open(*SHORT)
    ui.open("Sources", "gemini", "GEMINI.md")
    reads = ui.calls.count("page")
    ui.open(*EVENING)
    assert (ui.pane.evaluate("pane => pane.scrollTop"), ui.calls.count("page")) == (900, reads)
    ui.page.select_option("#host", "qwen")
    expect(ui.row("Sources", "")).to_contain_text("qwen")
    ui.page.fill("#filter", "HABITS")
    expect(ui.page.get_by_role("treeitem")).to_have_text(["Sources", "memories/habits.mdqwen"])
    expect(ui.tabs).to_have_count(3)
    ui.page.get_by_role("button", name="Close Glaze").click()
    expect(ui.selected_tab).to_have_text("2026-09-12-kiln.md")


def test_a_late_reply_never_replaces_the_selected_document(start):
    ui, held = start(), []
    ui.row(*SHORT)
    ui.page.route("**/api/page", lambda route: held.append(route), times=1)
    ui.row(*EVENING).click()
    ui.open(*SHORT)
    with ui.page.expect_response("**/api/page"):
        held[0].continue_()
    expect(ui.page.locator(".document")).to_have_count(2)
    expect(ui.pane).to_contain_text("更换温度探头")
    expect(ui.selected_tab).to_have_text("2026-09-12-kiln.md")


def test_refresh_reads_again_and_no_text_is_stored(nas, start):
    ui = start()
    ui.open(*SHORT)
    write(nas, {"2026/2026-09-12-kiln.md": KILN + "- afterthought\n"})
    ui.page.click("#refresh")
    expect(ui.pane).to_contain_text("afterthought")
    assert "探头" not in ui.page.evaluate("JSON.stringify([localStorage, sessionStorage])")


def test_the_four_statuses_are_told_apart_in_answers_and_in_the_calendar(nas, start):
    write(nas, dict.fromkeys(("2026-09-10.md", "2026-09-15 b.md"), bytes(range(256)) * 4))
    ui = start(locale="zh-CN")
    labels = {"2026-09-12": "有记录", "2026-09-14": "没有记录", "2026-09-15": "不完整", "2026-09-10": "读取失败"}
    for day, label in labels.items():
        ui.pane.get_by_role("link", name=f"{day} {label}").click()
        expect(ui.pane.locator(".outcome h1")).to_have_text(label)
        ui.assert_usable()
    (nas / "2026-09-15 b.md").unlink()
    expect(ui.ask(LAST_NIGHT)).to_contain_text("nas 中没有 2026-09-14 的记录")
    expect(ui.pane.locator("h2").first).to_have_text("更早的记录：2026-09-12")
    expect(ui.pane.locator(".quote .chip")).to_have_text(["下一步", "已完成"])
    expect(ui.ask("2026-02-30").locator("h1")).to_have_text("已拒绝")


def test_a_server_that_is_gone_is_a_failure_and_never_no_record(start):
    ui = start()
    ui.page.route("**/api/query", lambda route: route.fulfill(body="<html>"))
    expect(ui.ask("last night").locator("h1")).to_have_text("Could not read")


def test_a_citation_and_a_receipt_open_at_their_lines_and_say_that_the_file_changed(nas, qt, start):
    receipt = qt.json("query", "探头", "--max-items", 1, "--now", "2026-09-13")["receipt"]
    ui = start()
    ui.ask("2026-09-12")
    ui.pane.get_by_role("link", name="kiln.md:7–9").click()
    assert ui.cited() == "下一步 更换温度探头"
    expect(ui.pane.locator(".notice")).to_have_count(0)
    write(nas, {"2026/2026-09-12-kiln.md": KILN.replace("\n", "\n\nnew\n", 1)})
    ui.page.reload()
    expect(ui.pane.locator(".notice")).to_have_text("This file has changed since it was cited.")
    assert ui.cited() == "下一步 更换温度探头"
    expect(ui.ask(receipt)).to_have_text("Found")
    ui.assert_usable()
    ui.pane.get_by_role("link", name="kiln.md:7–9").click()
    expect(ui.pane.locator(".notice")).to_be_visible()
    ui.ask("r" + "0" * 20)
    expect(ui.pane).to_contain_text("no such receipt")


def test_a_link_from_an_mcp_search_opens_the_right_lines_even_from_another_site(start):
    ui, token = start(), new_token("chat")

    async def search():
        async with (
            httpx2.AsyncClient(headers=bearing(token), trust_env=False) as http,
            mcp.Client(streamable_http_client(f"{ui.url}/mcp", http_client=http)) as client,
        ):
            return (await client.call_tool("search", {"query": "二号窑 点火"})).structured_content["results"][0]

    with ThreadPoolExecutor() as thread:
        result = thread.submit(anyio.run, search).result()
    ui.page.goto("about:blank")
    ui.page.set_content(f"<a href={json.dumps(result['url'])}>source</a>")
    ui.page.click("a")
    assert ui.cited() == "已确认成功 二号窑可以点火。"


def test_a_records_markup_stays_text_and_loads_nothing(nas, start):
    hostile = (
        "# <img src=x onerror=alert(1)>\n\n<script>alert(1)</script>\n\n![chart](http://127.0.0.1:9/a.png)\n\n"
        "[run](javascript:alert(1)) [beside](2026/2026-09-12-kiln.md)\n\npassword: hunter2hunter2\n"
    )
    write(nas, {"<b onclick=x>.md": hostile})
    ui = start()
    ui.open("Sources", "nas", "<b onclick")
    expect(ui.pane).to_contain_text("<script>alert(1)</script>")
    expect(ui.pane.locator("img, script, [href^=javascript]")).to_have_count(0)
    assert "hunter2" not in ui.page.content()
    ui.pane.get_by_role("link", name="beside").click()
    expect(ui.selected_tab).to_have_text("2026-09-12-kiln.md")


def test_a_long_log_opens_at_the_cited_lines_and_scrolls_on_in_both_directions(nas, qt, start):
    write(nas, {"log.md": "".join(f"## Part {n}\n\nline {4 * n + 3}\n\n" for n in range(5000))})
    source = next(each["id"] for each in qt.json("sources")["sources"] if each["path"] == "log.md")
    ui = start()
    ui.page.goto(f"{ui.url}/memory?id={source}&lines=12003")
    assert ui.cited() == "line 12003"
    assert ui.pane.locator("p").count() < 400
    for edge, number in (("0", 11003), ("pane.scrollHeight", 15003)):
        ui.page.wait_for_function(
            f"""() => {{
              const pane = document.querySelector(".pane:not([hidden])");
              pane.scrollTop = {edge};
              return pane.querySelector('p[data-line="{number}"]');
            }}""",
            polling=50,
        )
    numbers = [int(text.split()[1]) for text in ui.pane.locator("p").all_inner_texts()]
    assert numbers == list(range(numbers[0], numbers[-1] + 1, 4))
    assert len(numbers) < 900


def test_a_stranger_sees_the_sign_in_page_alone(start):
    ui = start(signed_in=False)
    ui.page.goto(f"{ui.url}/memory?q=last-night")
    expect(ui.page.locator("body")).to_contain_text("You are not signed in.")
    assert ui.calls == []
    ui.assert_usable()


def test_an_unreadable_summary_is_not_shown_as_no_memory(home, start):
    write(home.parent, {".codex/memories/memory_summary.md": bytes(range(256)) * 4})
    ui = start()
    assert ui.under("Personal") == ["codex/memory_summary.md: It is not readable text."]
    assert ui.under("General") == ["Unknown"]


def test_no_word_of_a_record_is_lost_to_markdown(nas, start):
    files = {
        "a.md": "## 下一步\n\n[待办]: quokka\n",
        "b.txt": "quokka __init__.py 2*3*4\n",
        "c.md": "| a |\n|---|\n| 1 | quokka |\n",
        "d.md": "```\n" + "# __x__\n" * 1500 + "```\n",
    }
    write(nas, files)
    ui = start()
    ui.ask("quokka")
    for text in ("[待办]: quokka", "__init__.py 2*3*4", "| 1 | quokka |"):
        expect(ui.pane).to_contain_text(text)
    ui.open("Sources", "nas", "d.md")
    ui.page.goto(ui.page.url + "&lines=1400")
    assert ui.cited() == "# __x__"
    ui.page.goto(ui.page.url + "00")
    expect(ui.pane.locator(".notice")).to_have_text("The file has no such lines.")


def test_the_place_survives_the_source_text_and_a_way_back(start):
    ui = start()
    ui.open(*EVENING)
    ui.pane.evaluate("pane => (pane.scrollTop = 2000)")
    ui.pane.get_by_label("Section").select_option(label="16. 附注")
    assert ui.cited().startswith("16. 附注")
    ui.pane.get_by_role("button", name="Source text").click()
    assert ui.cited().startswith("## 16. 附注")
    ui.pane.get_by_role("button", name="Source text").click()
    ui.page.go_back()
    expect(ui.pane).to_have_js_property("scrollTop", 2000)
