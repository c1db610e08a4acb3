"""Asks many questions through every front door while things go wrong, and holds each answer to the model."""

import json
import random
import threading
from collections import Counter
from contextlib import contextmanager, suppress

from tests.samba import Samba
from tests.soak.doors import Doors
from tests.soak.model import DAYS, WORDS, Shelf, judge
from tests.soak.troubles import TROUBLES


class Soak:
    def __init__(self, home, folder, seed):
        self.home, self.folder, self.chance, self.seed = home, folder, random.Random(seed), seed
        self.counts, self.answered, self.is_stirred = Counter(), {}, False

    def run(self, questions, calm=100):
        """`calm` is how many questions come between two troubles."""
        with Samba() as self.samba:
            places = {"disk": self.folder / "disk", "nas": self.samba.folder / "notes"}
            self.shelves = {name: Shelf(name, place, self.chance) for name, place in places.items()}
            self.home.mkdir()
            stores = f'[stores.disk]\nlocation = "{places["disk"]}"\n'
            stores += f'[stores.nas]\nlocation = "{self.samba.location("notes")}"'
            (self.home / "config.toml").write_text(f"deadline_seconds = 2\n{stores}\n")
            with Doors() as self.doors, self._stirring():
                while self.counts["questions"] < questions:
                    for trouble in self.chance.sample(list(TROUBLES), len(TROUBLES)):
                        self._round(trouble, calm)
        self._check_the_audit_log()
        return self.counts

    def _round(self, trouble, calm):
        for number in range(calm):
            self.is_stirred = number >= calm * 0.9  # Always would make the run take an hour. It lasts into the trouble.
            if self.chance.random() < 0.15:
                self.chance.choice(list(self.shelves.values())).change()
                self.counts["edits between questions"] += 1
            self.counts["whole answers in calm"] += self._ask() in ("found", "no_match")
            self.counts["questions in calm"] += 1
        with trouble(self) as holds:
            for _ in range(TROUBLES[trouble]):
                self._ask(holds)
        self.counts[trouble.__name__.replace("_", " ")] += 1
        for shelf in self.shelves.values():
            shelf.assert_untouched()

    def _ask(self, holds=None):
        chance = self.chance
        door, stores = chance.choice(list(self.doors.by_name)), chance.choice((["disk"], ["nas"], ["disk", "nas"]))
        notes = [note for name in stores for note in self.shelves[name].notes]
        note = chance.choice(notes[:3] if chance.random() < 0.3 else notes)
        day, word = (note.day, note.word) if chance.random() < 0.6 else (chance.choice(DAYS), chance.choice(WORDS))
        kind, subject = chance.choice((("query", str(day)), ("query", word), ("verify", word)))
        answer = self.doors.by_name[door](kind, subject, stores)
        self.counts.update(["questions", f"by {door}", answer["status"] if answer else "no reply"])
        if answer is None:
            return None
        try:
            judge(subject, answer, [self.shelves[name] for name in stores])
            assert holds is None or holds(door, stores, answer), "it ignored the trouble"
            assert "internal_error" not in json.dumps(answer), "it crashed"
        except (AssertionError, KeyError) as error:
            error.add_note(f"seed {self.seed}, {door}, {kind} {subject} in {stores}: {answer}")
            raise
        if answer.get("receipt") or answer["status"] not in ("failed", "refused"):
            self.answered[answer["receipt"]] = answer["status"], {each["sha256"] for each in answer.get("sources", ())}
        return answer["status"]

    @contextmanager
    def _stirring(self):
        stop, chance = threading.Event(), random.Random(self.seed)

        def stir():
            while not stop.wait(chance.random() / 25):
                shelf = chance.choice(list(self.shelves.values()))
                if self.is_stirred and shelf.lock.acquire(blocking=False):
                    shelf.stir(chance)
                    shelf.lock.release()
                    self.counts["edits during questions"] += 1

        thread = threading.Thread(target=stir)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()

    def _check_the_audit_log(self):
        rows = {}
        for line in (self.home / "audit.jsonl").read_bytes().splitlines():
            with suppress(ValueError):  # A killed process can tear its own row.
                row = json.loads(line)
                rows[row["receipt"], row["row"]] = row
        for receipt, (status, digests) in self.answered.items():
            assert (receipt, "admission") in rows, f"{receipt} has no admission"
            assert rows[receipt, "outcome"]["status"] == status
            assert digests <= {source["sha256"] for source in rows[receipt, "outcome"]["sources"]}
