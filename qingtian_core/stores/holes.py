"""Things left unread, and the days on which each one matters."""

import re
import shlex
from collections.abc import Iterable
from datetime import date

from attrs import frozen

from qingtian_core.days import DateRange, PartialDate
from qingtian_core.masking import MASK, mask_name
from qingtian_core.outcomes import Gap
from qingtian_core.problems import Code, Problem
from qingtian_core.records.filing import is_mangled
from qingtian_core.records.paths import date_path, full_date_in_name
from qingtian_core.records.profile import BLANK, Profile
from qingtian_core.scopes import Role
from qingtian_core.stores.store import Store

_SKIPPED_BECAUSE = {
    Code.LINK: "It is a link or a special file, and neither is opened. Put the file itself in the store.",
    Code.UNSUPPORTED_FORMAT: "Its format is not read. Save a copy as Markdown or plain text.",
    Code.NO_TEXT: "It is a scan or has no text. Run OCR on it, or put its text beside it in a Markdown file.",
    Code.TEMPLATE: "It is a template.",
    Code.NOT_A_RECORD: "It is not taken for a record.",
}


@frozen
class Hole:
    gap: Gap
    days: tuple[PartialDate, ...] | None = None
    """None if it could be about any day."""
    may_hold_small_hours: bool = True
    may_hold_a_topic: bool = True

    def days_in(self, span: DateRange) -> Iterable[date]:
        return (day for named in self.days or () for day in named.within(span))


def store_gap(store: Store, problem: Problem) -> Gap:
    return Gap(store.name, "", problem.code, f"The store {store.name} could not be read. {problem.message}")


def indexing_gap(store: Store) -> Gap:
    return Gap(store.name, "", Code.INDEXING, f"{store.name} is being indexed. Ask again shortly.")


def unlisted_folder(store: Store, path: str, problem: Problem) -> Hole:
    return Hole(_standing_gap(store, path, problem))


def unread_file(store: Store, path: str, problem: Problem, last_known: Profile = BLANK) -> Hole:
    """Only a full date in its own name excuses it, and never from a day that it was known to hold."""
    gap = _standing_gap(store, path, problem)
    kind = store.agent.layout.kind_of(path) if store.agent else None
    if kind and kind.role is Role.WORKING:
        return Hole(gap, (), may_hold_a_topic=False)
    # A recap or a chat is named for the day on which it began, and may go on for weeks.
    named_for_its_day = store.agent is None or (kind and kind.named_for_its_day)
    named = full_date_in_name(path, store.conventions.date_order) if named_for_its_day else None
    if named is None:
        return Hole(gap)
    days = (named, *(slot.day for slot in last_known.slots))
    return Hole(gap, tuple(map(PartialDate.of, dict.fromkeys(days))))


def skipped_file(store: Store, path: str, code: Code) -> Gap:
    return Gap(store.name, mask_name(path), code, _SKIPPED_BECAUSE[code])


def named_for_a_day(store: Store, path: str, code: Code) -> Hole | None:
    """A skipped link or document is a gap on the days that its path names, or on any if that is mangled."""
    if code in (Code.NOT_A_RECORD, Code.TEMPLATE):
        return None
    dating = date_path(path, store.conventions.date_order)
    days = (PartialDate.of(dating.day),) if dating.day else dating.perhaps
    if not (days or is_mangled(path)):
        return None
    gap = _standing_gap(store, path, Problem(code, _SKIPPED_BECAUSE[code]))
    return Hole(gap, days or None, dating.small_hours)


def incompletely_dated(store: Store, path: str, profile: Profile) -> Hole:
    shown = mask_name(path)
    message = (
        f"{store.name}/{shown} may be about this day, but its date has no year or reads in two ways. "
        "Put the full date (YYYY-MM-DD) in its name, or move it into a folder named for its year."
    )
    return Hole(Gap(store.name, shown, Code.DATE_UNCERTAIN, message), profile.perhaps, False)


def mangled(store: Store, path: str) -> Hole:
    message = (
        "The server shows it under a short name, so any date in its real name is lost, and it has none inside. "
        'Rename it on the server without : ? * " < > | or \\, or put its date in its title.'
    )
    return Hole(_standing_gap(store, path, Problem(Code.DATE_UNCERTAIN, message), "cannot be dated"))


def _standing_gap(store: Store, path: str, problem: Problem, what: str = "was not read") -> Gap:
    if store.only_project:  # Its name may be another project's.
        return Gap(
            store.name, "", Code.READ_ERROR, f"Something in {store.name} was not read. The owner can run `qt doctor`."
        )
    shown = mask_name(store.file_of(path))
    parts = re.split(f"{re.escape(MASK)}|\ufffd+", shown)
    glob = "./" + "*".join(re.sub(r"[*?[]", r"[\g<0>]", part) for part in parts)
    target = f"--name {shlex.quote(store.name)}" if store.configured else "LOCATION"
    command = f"qt store add {target} --exclude {shlex.quote(glob)}"
    message = f"{store.name}/{shown} {what}. {problem.message} To leave it out, run `{command}`."
    return Gap(store.name, shown, problem.code, message)
