"""The explorer's thirteen acceptance scenarios, each at three widths and in both themes."""

import re
from pathlib import PurePath

from playwright.sync_api import expect

from tests.agents.conftest import files_opened
from tests.agents.homes import KILN, OTHER_KILN, everything
from tests.samples import snapshot, write

REGISTRY = ("Sources", "codex ", "MEMORY.md")
POTTERY = ("Projects", "kiln /srv/pottery")


def test_ac1_a_global_store_stays_global_and_its_entries_keep_their_projects(user, everywhere):
    ui = everywhere()
    assert not any("2026-09-14" in row for row in ui.under("Personal"))
    ui.open(*POTTERY, "2026-09-14")
    expect(ui.pane.locator(".labels")).to_contain_text(f"Project · {KILN}")
    details = ui.details()
    assert (details["Native binding"].split()[0], details["Scope"]) == ("Global", "Project")


def test_ac2_one_file_has_many_located_entries_and_mixed_is_not_personal(user, everywhere):
    ui = everywhere()
    ui.open(*REGISTRY)
    expect(ui.pane.locator(".labels")).to_contain_text("Mixed")
    ui.open(*POTTERY, "User preferences")
    assert ui.cited() == "User preferences likes potterytabs"
    ui.open("Projects", "kiln /srv/school", "User preferences")
    expect(ui.pane.locator(".cited").last).to_have_text("likes schooltabs")
    for group, scope in (("both kilns", "Mixed"), ("anywhere", "Unknown")):
        ui.pane.get_by_label("Section").select_option(label=f"Task Group: {group}")
        expect(ui.pane.locator(".labels .chip").first).to_have_text(scope)
    expect(ui.tabs).to_have_count(1)
    assert [row for row in ui.under("Personal") if "preferences" in row] == ["User preferences codex"]


def test_ac3_files_are_not_counted_as_memories_and_history_is_folded(user, everywhere):
    ui = everywhere()
    expect(ui.row("Sources", "codex ")).to_contain_text("265 files")
    history = ui.row("Sources", "codex ", "History")
    expect(history).to_contain_text("256 files")
    expect(history).to_have_attribute("aria-expanded", "false")
    rows = ui.under("Sources")
    first = rows.index("codex 265 files") + 1
    assert re.fullmatch(r"memory_summary\.md [0-9]+ entries", rows[first])
    assert rows[first + 1] == "MEMORY.md"
    ui.row("Sources", "codex ", "History", "56 more").click()
    ui.open("Sources", "codex ", "History", ".*work_255")
    expect(ui.pane).to_contain_text("board255x")


def test_ac4_every_hosts_projects_are_listed_and_no_path_is_guessed(user, qt, everywhere):
    ui = everywhere()
    unbound = [row for row in ui.under("Projects") if row.endswith("Unbound")]
    assert {row.split()[1] for row in unbound} == {"claude", "codex", "qwen", "gemini", "qoder-mei", "qoder-work"}
    assert qt("store", "add", "--agents").exit_code == 0
    ui.page.click("#refresh")
    ui.open(*POTTERY, "claude", "serial.md")
    rows = ui.under("Projects")
    assert "-srv-school-kiln claude Unbound" in rows
    assert "-w--- claude Mixed" in rows


def test_ac5_it_opens_on_real_memory_and_has_no_sample_or_saving_action(home, everywhere):
    ui = everywhere()
    expect(ui.pane).to_contain_text("There is no store to read.")
    expect(ui.page.get_by_role("treeitem")).to_have_count(0)
    write(home.parent, {".gemini/GEMINI.md": "geminifact\n"})
    ui.show_tree()
    ui.page.click("#refresh")
    assert ui.under("Personal") == ["GEMINI.md gemini"]
    assert ui.under("Projects") == ["None"]
    assert not re.search("inbox|accept|promote|save|sample|example", ui.page.inner_text("body"), re.IGNORECASE)


def test_ac6_the_tree_reads_only_summaries_and_a_selection_reads_only_that(user, everywhere):
    (user / ".codex/memories/skills/out.md").symlink_to(user / ".codex/auth.json")
    theirs = {PurePath(path).name for path in everything()} - {"config.toml"} | {"out.md"}
    with files_opened() as opened:
        ui = everywhere()
        ui.row("Sources", "codex ", "History", "2026")
        ui.row("Sources", "codex ", "skills", "fire", "SKILL.md")
    assert theirs.intersection(opened) == {"MEMORY.md", "memory_summary.md"}
    assert not any("out.md" in row for row in ui.under("Sources"))
    with files_opened() as opened:
        ui.open("Sources", "codex ", "skills", "fire", "SKILL.md")
    assert theirs.intersection(opened) == {"SKILL.md"}


def test_ac7_found_read_parsed_and_used_are_apart(user, everywhere):
    write(user, {".codex/memories/odd.txt": "oddword\n"})
    ui = everywhere()
    expect(ui.row(*REGISTRY)).not_to_contain_text("entries")
    ui.open(*REGISTRY)
    details = ui.details()
    assert details["State"].startswith("Read and parsed")
    assert details["Use or sharing by the host"] == "Unknown"
    expect(ui.row(*REGISTRY)).to_contain_text("entries")
    ui.open("Sources", "codex ", "odd.txt")
    assert ui.details()["State"].startswith("Read, not parsed")
    assert not re.search("in effect|active|in use|生效|已使用", ui.page.inner_text("body"), re.IGNORECASE)


def test_ac8_only_a_declared_scope_counts(user, everywhere):
    ui = everywhere()
    assert not any("bakery" in row for row in ui.under("Projects"))
    ui.open("Projects", "kiln /srv/school", "/srv/school/kiln")
    assert ui.details()["Scope evidence"] == f"source-declared: `{OTHER_KILN}`"
    ui.pane.get_by_label("Section").select_option(label="the bakery site")
    expect(ui.pane.locator(".labels .chip").first).to_have_text("Unknown")
    assert ui.details()["Scope evidence"] == "undeclared"


def test_ac9_personal_and_project_entries_are_each_revisited_and_adding_rewrites_no_scope(user, everywhere):
    ui, visits = everywhere(), {}
    for path, scope in ((("Personal", "User Profile"), "Personal"), ((*POTTERY, "2026"), f"Project · {KILN}")):
        ui.open(*path)
        expect(ui.pane.locator(".labels")).to_contain_text(scope)
        visits[ui.page.url] = scope, ui.cited()
    ui.row("Sources", "codex ").get_by_role("button", name="Add codex").click()
    expect(ui.page.get_by_role("button", name="Add codex")).to_have_count(0)
    for url, (scope, text) in visits.items():
        ui.page.goto(url)
        expect(ui.pane.locator(".labels")).to_contain_text(scope)
        expect(ui.pane.locator(".labels")).not_to_contain_text("Not added")
        assert ui.cited() == text


def test_ac10_keyboard_focus_overflow_and_failure(user, everywhere):
    wide = "| " + " | ".join(["heading" * 4] * 9) + " |\n" + "|-" * 9 + "|\n\n" + "x" * 900 + "\n"
    write(user / ".codex/memories", {f"{'long' * 50}.md": wide, "broken.md": bytes(range(256)) * 4})
    ui = everywhere()
    keys = ui.page.keyboard
    ui.row("Personal").focus()
    for key in ("ArrowLeft", "ArrowRight", "ArrowRight", "Enter"):
        keys.press(key)
    assert ui.cited().startswith("User Profile")
    assert ui.page.evaluate("document.activeElement.checkVisibility({visibilityProperty: true})")
    assert ui.page.evaluate("document.activeElement !== document.body")
    for path in (POTTERY, ("Projects", "kiln /srv/school")):
        ui.open(*path, "")
        expect(ui.pane.locator(".labels")).to_contain_text(path[1].split()[1])
        assert ui.details()["Native binding"].startswith("Global")
    ui.open("Sources", "codex ", "longlong")
    ui.assert_usable()
    ui.open("Sources", "codex ", "broken.md")
    expect(ui.pane.get_by_role("alert")).to_contain_text("It is not readable text.")
    ui.selected_tab.focus()
    keys.press("Home")
    expect(ui.selected_tab).to_have_text("memory_summary.md")
    expect(ui.selected_tab).to_be_focused()
    keys.press("Delete")
    expect(ui.tabs).to_have_count(2)
    expect(ui.selected_tab).to_be_focused()
    ui.show_tree()
    ui.page.fill("#filter", "nothing has this name")
    expect(ui.page.locator("#tree-state")).to_contain_text("No name matches.")


def test_ac11_one_entry_at_the_bottom_left_deep_links_and_back(user, everywhere):
    ui = everywhere()
    box, size = ui.page.get_by_role("link", name="Memory").bounding_box(), ui.page.viewport_size
    assert box["x"] < 20
    assert box["y"] > size["height"] - 60
    assert ui.page.locator("#folder").is_visible() == (size["width"] < 720) != ui.page.locator("#side").is_visible()
    ui.open("Personal", "User Profile")
    ui.open("Sources", "gemini", "GEMINI.md")
    ui.page.go_back()
    expect(ui.selected_tab).to_have_text("memory_summary.md")
    ui.page.reload()
    assert ui.cited().startswith("User Profile")
    expect(ui.tabs).to_have_count(2)
    ui.page.go_forward()
    expect(ui.pane).to_contain_text("geminifact")
    ui.page.get_by_role("link", name="Memory").click()
    expect(ui.selected_tab).to_have_count(0)


def test_ac12_analysis_is_on_demand_listed_first_and_traceable(user, script, everywhere):
    ui, before = everywhere(), snapshot(user / ".codex")
    ui.open(*POTTERY, "2026")
    box = ui.page.locator("#analyse").bounding_box()
    assert box["y"] < 20
    assert box["x"] + box["width"] > ui.page.viewport_size["width"] - 20
    ui.page.click("#analyse")
    expect(ui.panel).to_contain_text("No agent is configured")
    ui.button("Close AI analysis").click()
    script.configure()
    ui.connect()
    expect(ui.panel.locator(".subject")).to_contain_text(re.compile("To be sent.*memory_summary.md.*Lines 19–21"))
    expect(ui.button("Send")).to_be_visible()
    assert script.heard("prompt") == []
    ui.send("CRASH")
    expect(ui.panel).to_contain_text("The agent stopped unexpectedly.")
    ui.button("Try again").click()
    expect(ui.panel.locator(".reply")).to_contain_text("This belongs under personal")
    ui.send("SLOW")
    expect(ui.panel).to_contain_text("Thinking it over")
    ui.button("Stop").click()
    expect(ui.panel).to_contain_text("Stopped")
    ui.assert_usable()
    ui.panel.get_by_role("link", name="L19-L21").click()
    expect(ui.pane.locator(".labels")).to_contain_text(f"Project · {KILN}")
    assert ui.cited() == "2026-09-14 thermocouple drift: type K, offset"
    assert snapshot(user / ".codex") == before


def test_ac13_it_is_plain_and_the_evidence_is_under_details(user, everywhere):
    ui = everywhere()
    expect(ui.pane.locator(".state > :not(details)")).to_have_count(2)
    expect(ui.panel).to_be_hidden()
    ui.open("Personal", "User Profile")
    own = ui.page.locator("#top, #side, #foot, #tab-strip, .document-head").all_inner_texts()
    assert max(len(line.split()) for text in own for line in text.splitlines()) <= 4
    assert not re.search("[0-9a-f]{12}|source-declared|codex-summary", ui.page.inner_text("body"))
    details = ui.details()
    assert re.fullmatch("[0-9a-f]{64}", details["SHA-256"])
    assert details["Scope evidence"] == "source-declared: User Profile"
    assert details["Folder"] == str(user / ".codex/memories")
