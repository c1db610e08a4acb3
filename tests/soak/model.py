"""What a store holds, kept by the one who writes it. It shares no code with the product."""

import os
import threading
from datetime import date, timedelta
from hashlib import sha256

DAYS = [date(2026, 9, 14) - timedelta(back) for back in range(40)]
WORDS = [f"zq{first}{second}x" for first in "bcdfghk" for second in "lmnprstv"]


class Note:
    def __init__(self, path, day, word, is_restless):
        self.path, self.day, self.word, self.is_restless = path, day, word, is_restless
        self.data, self.modified = b"", 0


class Shelf:
    """A restless note is saved again and again while questions are asked. It always keeps its day and its word."""

    def __init__(self, name, folder, chance):
        self.name, self.folder, self.chance = name, folder, chance
        self.notes, self.versions, self.count = [], {}, 0
        self.lock = threading.RLock()
        folder.mkdir(exist_ok=True)
        for number in range(16):
            self.create(is_restless=number < 3)

    def create(self, is_restless=False):
        note = Note(None, self.chance.choice(DAYS), self.chance.choice(WORDS), is_restless)
        note.path = self._new_path(note)
        self.save(note, self.chance.random() < 0.5)
        self.notes.append(note)

    def change(self):
        """One edit, between questions."""
        with self.lock:
            note = self.chance.choice([each for each in self.notes if not each.is_restless])
            kind = self.chance.choice(("create", "delete", "rename", "move to another day", "reword", "sly"))
            kind = "reword" if kind == "sly" and self.name == "nas" else kind  # SMB shows no sign of it.
            if kind == "create" and len(self.notes) < 30:
                self.create()
            elif kind == "delete" and len(self.notes) > 8:
                (self.folder / note.path).unlink()
                self.notes.remove(note)
            elif kind in ("rename", "move to another day"):
                note.day = note.day if kind == "rename" else self.chance.choice(DAYS)
                self.rename(note)
            else:
                note.word, modified = self.chance.choice(WORDS), note.modified
                self.save(note, atomically=kind == "reword")
                if kind == "sly":  # The same size and the same time as before.
                    os.utime(self.folder / note.path, ns=(modified, modified))
                    note.modified = modified

    def stir(self, chance):
        with self.lock:
            note = chance.choice([each for each in self.notes if each.is_restless])
            self.rename(note) if chance.random() < 0.2 else self.save(note, chance.random() < 0.5)

    def save(self, note, atomically):
        self.count += 1
        note.data = f"# 记录\n\n## 已完成\n\n- {note.word} 第 {self.count:07} 次\n\n## 下一步\n\n- 继续\n".encode()
        self.versions[sha256(note.data).hexdigest()] = (note.data.decode(), {note.path})
        path = self.folder / note.path
        (path.with_suffix(".tmp") if atomically else path).write_bytes(note.data)
        if atomically:
            path.with_suffix(".tmp").replace(path)
        note.modified = path.stat().st_mtime_ns

    def rename(self, note):
        old, note.path = note.path, self._new_path(note)
        self.versions[sha256(note.data).hexdigest()][1].add(note.path)
        (self.folder / old).rename(self.folder / note.path)

    def _new_path(self, note):
        self.count += 1
        folder = "abc"[self.count % 3]
        (self.folder / folder).mkdir(exist_ok=True)
        return f"{folder}/{note.day}-n{self.count}.md"

    def assert_untouched(self):
        with self.lock:
            files = (path for path in self.folder.rglob("*") if path.is_file())
            found = {str(path.relative_to(self.folder)): (path.read_bytes(), path.stat().st_mtime_ns) for path in files}
            assert found == {note.path: (note.data, note.modified) for note in self.notes}, "a store was changed"


def judge(subject, answer, shelves):
    """Raises unless the answer is true of these stores. A failure is always allowed: it claims nothing."""
    notes = [note for shelf in shelves for note in shelf.notes]
    holders = [note for note in notes if subject in (str(note.day), note.word)]
    status = answer["status"]
    assert not (status == "no_match" and holders), f"a false no_match: {[note.path for note in holders]}"
    assert holders or status not in ("found", "partial"), "it found what is not there"
    claim = answer["claims"][0] if answer.get("claims") else None
    assert claim is None or claim["status"] in ("unknown", "mentioned" if holders else "not_mentioned")
    if status in ("found", "partial"):
        items = (claim or answer)["items"]
        assert items, "it found something, and cites nothing"
        assert all(subject == item["date"] or subject in item["text"] for item in items), "it cites something else"
    fallback = answer.get("fallback")
    if status == "no_match" and fallback:
        empty = {day["date"] for day in fallback["days"] if day["status"] == "no_match"}
        assert empty.isdisjoint(str(note.day) for note in notes), "a false no_match in the fallback"
    parts = [{**answer, **claim}] if claim else [answer, fallback, answer.get("related")]
    for part in filter(None, parts):
        sources = {source["id"]: source for source in part.get("sources", ())}
        for item in part.get("items", ()):
            _judge_quote(item, sources[item["source"]], shelves)


def _judge_quote(item, source, shelves):
    shelf = next(each for each in shelves if each.name == source["store"])
    text, paths = shelf.versions[source["sha256"]]
    assert source["path"] in paths, "a quote from another file"
    assert item["text"] == "\n".join(text.split("\n")[item["lines"][0] - 1 : item["lines"][1]]), "an invented quote"
    calm = [note for note in shelf.notes if not note.is_restless]
    is_current = any((note.path, note.data.decode()) == (source["path"], text) for note in calm)
    is_restless = any(
        note.is_restless and note.word in text and str(note.day) in source["path"] for note in shelf.notes
    )
    assert is_current or is_restless, "a stale quote"
