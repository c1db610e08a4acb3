"""An analysis in the page, against an agent that speaks real ACP."""

import re

import pytest
from playwright.sync_api import expect

from tests.samples import write

SUMMARY = ".codex/memories/memory_summary.md"


@pytest.fixture
def ui(user, start):
    explorer = start()
    explorer.open("Personal", "User Profile")
    return explorer


def test_the_subject_is_fixed_and_the_model_is_one_that_the_agent_offers(ui, script, qt):
    script.configure()
    ui.connect()
    expect(ui.panel.locator("[name=mode]")).to_have_value("plan")
    ui.panel.locator("[name=model]").select_option("large")
    ui.open("Sources", "gemini", "GEMINI.md")
    ui.send("Is it right?")
    expect(ui.panel.locator(".reply a.cite")).to_have_text(["L3-L5"])
    expect(ui.panel.locator(".reply img")).to_have_count(0)
    ui.send("And then?")
    expect(ui.panel.locator(".reply")).to_have_count(2)
    first, second = script.heard("prompt")
    assert (first["mode"], first["model"]) == ("plan", "large")
    assert '"L5": "Mei is a ceramicist' in first["text"]
    assert not any(word in first["text"] for word in ("geminifact", "Bisect"))
    assert second["text"] == "[Qingtian analysis] And then?"
    (sent,) = [call for call in qt.json("audit", "list")["calls"] if call["admission"]["operation"] == "analyze"]
    assert sent["outcome"]["sources"][0]["lines"] == [[3, 5]]


def test_changing_the_language_does_not_end_an_analysis_unasked(ui, script):
    script.configure()
    ui.connect()
    ui.send("Is it right?")
    asked = []
    ui.page.once("dialog", lambda dialog: asked.append(dialog.message) or dialog.dismiss())
    ui.page.locator("#language").click()
    expect(ui.panel.locator(".reply")).to_have_count(1)
    assert asked == ["Changing the language ends this analysis."]


def test_a_file_that_changed_is_not_sent(ui, script, user):
    script.configure()
    ui.connect()
    expect(ui.button("Send")).to_be_visible()
    write(user, {SUMMARY: "v1\n\n## User Profile\n\nSomebody else.\n"})
    ui.send("Go")
    expect(ui.panel).to_contain_text("The file has changed, so nothing was sent.")
    assert script.heard("prompt") == []
    ui.button("Use the current version").click()
    assert ui.cited().startswith("User Profile")
    expect(ui.pane.locator(".notice")).to_be_visible()
    ui.button("Connect").click()
    ui.send("Go")
    expect(ui.panel.locator(".reply")).to_be_visible()
    assert "Somebody else" in script.heard("prompt")[0]["text"]


@pytest.mark.parametrize(
    ("choice", "heard"), [("Allow once", "id-allow_once"), ("Refuse", "id-reject_once"), ("Stop", "cancelled")]
)
def test_a_permission_request_reaches_the_user(ui, script, choice, heard):
    script.configure()
    ui.connect()
    ui.send("PERMISSION")
    expect(ui.panel.locator(".permission")).to_contain_text("Write notes.md")
    expect(ui.panel.locator(".permission button")).to_have_count(2)
    ui.assert_usable()
    ui.button(choice).click()
    expect(ui.panel.locator(".reply")).to_contain_text(f"Permission: {heard}.")


def test_a_mode_that_is_not_known_to_be_safe_must_be_chosen(ui, script):
    script.configure("odd-modes")
    ui.connect()
    ui.send("Go")
    expect(ui.panel).to_contain_text("Choose a mode first.")
    expect(ui.panel.locator("textarea")).to_have_value("Go")
    ui.panel.locator("[name=mode]").select_option("tame")
    ui.send("Go")
    expect(ui.panel.locator(".reply")).to_be_visible()
    assert [prompt["mode"] for prompt in script.heard("prompt")] == ["tame"]


@pytest.mark.parametrize("leave", ["close", "navigate", "kill"])
def test_closing_the_panel_or_losing_the_page_ends_the_process_and_removes_its_folder(ui, script, leave):
    script.configure()
    ui.connect()
    ui.send("SLOW")
    expect(ui.panel).to_contain_text("Thinking it over")
    leaving = {"close": ui.button("Close AI analysis").click, "navigate": lambda: ui.page.goto("about:blank")}
    leaving.get(leave, ui.page.close)()
    script.assert_all_ended()


@pytest.mark.parametrize(("quirk", "cause"), [("login", "needs you to log in"), ("mute", "did not answer in time")])
def test_a_failure_has_a_cause_and_a_next_step(ui, script, quirk, cause):
    script.configure(quirk, settings="timeout_seconds = 4")
    ui.connect()
    expect(ui.panel.get_by_role("alert")).to_contain_text(cause)
    expect(ui.button("Try again")).to_be_visible()
    script.assert_all_ended()


def test_lines_that_changed_under_the_highlight_are_never_offered(ui, script, user):
    script.configure()
    write(user, {SUMMARY: "v1\n\n## User Profile\n\nA private line.\n"})
    ui.page.click("#analyse")
    expect(ui.panel).to_contain_text("The file has changed")
    expect(ui.button("Connect")).to_be_disabled()


def test_a_subject_past_the_cap_can_be_narrowed_and_another_agent_starts_afresh(ui, script, user):
    script.configure().configure(name="other")
    write(user, {".codex/memories/long.md": "a line of notes\n" * 4000})
    ui.page.click("#refresh")
    ui.open("Sources", "codex ", "long.md")
    ui.page.click("#analyse")
    ui.panel.get_by_label("Lines").fill("5-9")
    ui.page.keyboard.press("Enter")
    ui.button("Connect").click()
    ui.send("Go")
    expect(ui.panel.locator("h3")).to_have_text("Sent")
    expect(ui.button("Send")).to_be_visible()
    ui.panel.get_by_label("Agent").select_option("other")
    expect(ui.panel.locator(".subject")).to_contain_text(re.compile("To be sent.*Lines 5–9"))


def test_a_request_that_names_only_an_earlier_call_shows_it_and_can_be_withdrawn(ui, script):
    script.configure(settings="timeout_seconds = 4")
    ui.connect()
    ui.send("WITHDRAW")
    expect(ui.panel.locator(".permission")).to_contain_text(re.compile("Edit it.*/notes/plan.md", re.DOTALL))
    expect(ui.panel.locator(".permission button")).to_have_count(0)
    expect(ui.panel).to_contain_text("did not answer in time")
