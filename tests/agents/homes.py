"""A user's home with every host's memory in it. Codex's store has the size and the mix of one in real use."""

import json
from datetime import UTC, datetime, timedelta

from tests.samples import write

KILN, OTHER_KILN = "/srv/pottery/kiln", "/srv/school/kiln"
SECRET = "canary-credential"

SUMMARY = f"""v1

## User Profile

Mei is a ceramicist who writes firmware.

## User preferences

- Replies in Chinese, terse.

## General Tips

- Bisect before guessing.

## What's in Memory

### {KILN}

#### 2026-09-14

- thermocouple drift: type K, offset

### the bakery site

- sourdough shop: checkout page

### Older Memory Topics

#### `{OTHER_KILN}`

- classroom rota: timetable
"""


def group(name, cwd, word):
    return f"""# Task Group: {name}
scope: work on {name}
applies_to: cwd={cwd}; reuse_rule=this checkout only

## Task 1: repair the {word}loop, success

### keywords

- {word}keys

## User preferences

- likes {word}tabs

## Reusable knowledge

- {word}fact about the thermocouple

"""


REGISTRY = (
    "## User Profile\n\nWorks at night.\n\n## General Tips\n\nKeep a logbook.\n\n"
    + group("kiln firmware", KILN, "pottery")
    + group("school kiln", OTHER_KILN, "school")
    + group("both kilns", f"{KILN} and {OTHER_KILN}", "both")
    + group("anywhere", "any repository with a serial port", "prose")
    + group("dotfiles", "$HOME/dotfiles", "home")
    + group("windows", r"\\?\C:\work\glaze", "windows")
)


def recap(updated, cwd=KILN, words="Flashed the board."):
    return (
        f"thread_id: 0199-{updated:%j}\nupdated_at: {updated.isoformat()}\nrollout_path: /x/rollout.jsonl\n"
        f"cwd: {cwd}\n\n# Session recap\n\n{words} Read the thermocouple.\n\n## Task 1: flash\n\nOutcome: success\n"
    )


def codex_store():
    """The newest recap began on the 13th, and was last active at 23:30 on the 14th in Kuala Lumpur."""
    last = datetime(2026, 9, 14, 15, 30, tzinfo=UTC)
    recaps = {
        f"rollout_summaries/{last - timedelta(days=n + 1):%Y-%m-%dT%H-%M-%S}-ab{n % 10}Z-work_{n}.md": recap(
            last - timedelta(days=n), words=f"Flashed board{n}x."
        )
        for n in range(256)
    }
    return {
        "memory_summary.md": SUMMARY,
        "MEMORY.md": REGISTRY,
        **recaps,
        "skills/flash/SKILL.md": "---\nname: flash\n---\n\nHold the boot button.\n",
        "skills/fire/SKILL.md": "---\nname: fire\n---\n\nRamp slowly.\n",
        "extensions/ad_hoc/instructions.md": "Fold the notes in.\n",
        "extensions/ad_hoc/notes/2026-08-01T10-00-00-remember.md": "Remember the cone chart.\n",
        "extensions/external_agent_import/instructions.md": "Fold the imports in.\n",
        "extensions/external_agent_import/resources/k1/serial.md": "The importedbaud is 9600.\n",
        "extensions/external_agent_import/resources/k1/scope.json": json.dumps({"cwd": KILN}),
        "raw_memories.md": "# Raw\n\n## Thread 1\n\n2026-09-14\n\nrawdraft thermocouple\n",
        ".git/config": SECRET,
    }


def first_line(cwd):
    return json.dumps({"type": "user", "cwd": cwd, "uuid": cwd, "message": {"content": "chatword"}}) + "\n"


def everything():
    return {
        **{f".codex/memories/{path}": text for path, text in codex_store().items()},
        ".codex/auth.json": SECRET,
        ".codex/config.toml": SECRET,
        ".codex/memories_1.sqlite": SECRET,
        ".claude/.credentials.json": SECRET,
        ".claude/settings.json": SECRET,
        ".claude/CLAUDE.md": SECRET,
        ".claude/projects/-srv-pottery-kiln/memory/MEMORY.md": "- [Serial](serial.md) — quirks\n",
        ".claude/projects/-srv-pottery-kiln/memory/serial.md": "---\nname: a: b\ntype: user\n---\n\nclaudebaud\n",
        ".claude/projects/-srv-pottery-kiln/1.jsonl": first_line(KILN),
        ".claude/projects/-srv-pottery-kiln--claude-worktrees-fix/2.jsonl": first_line(f"{KILN}/.claude/worktrees/fix"),
        ".claude/projects/-srv-school-kiln/memory/rota.md": "unboundrota on Mondays\n",
        ".claude/projects/-w---/memory/twins.md": "twinword\n",
        ".claude/projects/-w---/3.jsonl": first_line("/w/晴天"),
        ".claude/projects/-w---/4.jsonl": first_line("/w/阴天"),
        ".qwen/settings.json": SECRET,
        ".qwen/memories/habits.md": "qwenhabit\n",
        ".qwen/projects/-srv-pottery-kiln/memory/a.md": "qwenmain\n",
        ".qwen/projects/-srv-pottery-kiln/chats/1.jsonl": first_line(KILN),
        ".qwen/projects/-srv-pottery-kiln-fix/memory/a.md": "qwenworktree\n",
        ".qwen/projects/-srv-pottery-kiln-fix/chats/1.jsonl": first_line(f"{KILN}-fix"),
        ".gemini/oauth_creds.json": SECRET,
        ".gemini/GEMINI.md": "## Gemini Added Memories\n\n- geminifact\n",
        ".gemini/tmp/kiln/.project_root": KILN,
        ".gemini/tmp/kiln/memory/MEMORY.md": "geminipottery\n",
        ".gemini/tmp/kiln/memory/skills/draft/SKILL.md": "geminidraft\n",
        ".gemini/tmp/kiln-1/.project_root": OTHER_KILN,
        ".gemini/tmp/kiln-1/memory/MEMORY.md": "geminischool\n",
        **{
            f".qoder/memories/{account}/{path}": f"{account}{word}\n"
            for account in ("mei", "work")
            for path, word in (
                ("global/user_info/me.md", "self"),
                ("global/project_tech_stack/stack.md", "stack"),
                ("projects/srv-pottery-kiln/notes/a.md", "kiln"),
            )
        },
        ".openclaw/openclaw.json": SECRET,
        ".openclaw/workspace/SOUL.md": SECRET,
        ".openclaw/workspace/USER.md": "clawprofile\n",
        ".openclaw/workspace/MEMORY.md": "clawcurated\n",
        ".openclaw/workspace/memory/2026-09-11-2210.md": "# S\nuser: clawasked\nassistant: clawclaimed\n## Next\nx",
        ".openclaw/workspace/memory/dreaming/rem/2026-09-10.md": "clawdream\n",
    }


def furnish(user):
    return write(user, everything())
