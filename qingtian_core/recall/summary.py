"""One or two fixed sentences that a model can repeat without overstating."""

from collections.abc import Sequence
from datetime import date

from attrs import frozen

from qingtian_core.answers import CONFLICT_COPY, Answer
from qingtian_core.outcomes import Status
from qingtian_core.questions.reading import Interpretation, Reading

# English, then Chinese.
_TEMPLATES = {
    "found": ("Found {records} in {stores} for {when}", "在 {stores} 找到 {when} 的 {count} 份记录"),
    "latest": ("The latest record in {stores} is from {when}", "{stores} 中最近的记录是 {when} 的"),
    "latest_read": (
        "The latest record that could be read in {stores} is from {when}",
        "{stores} 中能读到的最近记录是 {when} 的",
    ),
    "newest": (
        "Of the days asked, the latest with a record read in {stores} is {when}",
        "所问日期中，在 {stores} 读到的最近记录是 {when} 的",
    ),
    "none": ("No record{scope} in {stores} is dated {when}", "{stores} 中没有 {when} 的{scope}记录"),
    "none_ever": (
        "No record{scope} in {stores} is dated today or earlier",
        "{stores} 中没有日期在今天或之前的{scope}记录",
    ),
    "scope": (" of scope {scope}", " {scope} 范围的"),
    "failed": (
        "Could not read {stores} in full ({code}), so it is unknown whether there is a record",
        "未能完整读取 {stores}（{code}），无法判断有没有记录",
    ),
    "unread": ("The records could not be read ({code})", "未能读取记录（{code}）"),
    "failure": ("this is a failure, and does not mean that there is none", "这是读取失败，不代表没有记录"),
    "refused": ("The request was refused ({code})", "请求被拒绝（{code}）"),
    "refusal": ("this says nothing about whether a record exists", "这不代表没有记录"),
    "partial": ("not everything could be read, so the answer may be incomplete", "有内容未能读取，答案可能不完整"),
    "nearest": ("the nearest earlier record is from {day}", "最近的较早记录是 {day} 的"),
    "nearest_read": (
        "an earlier record is from {day}, but a nearer one may be unread",
        "有一份 {day} 的较早记录，但可能还有更近的未能读取",
    ),
    "nothing_earlier": ("there is none back to {day} either", "往前查到 {day} 也没有"),
    "unknown_earlier": ("the days before could not all be read", "更早的日期未能全部读取"),
    "related": ("notes that are not dated to the asked days are under related", "related 中的内容不能确定属于所问日期"),
    "unscoped": ("entries of unknown or mixed scope are under related", "范围未知或混合的条目列在 related 中"),
    "conflict": ("a quoted file is a sync conflict copy", "引用的文件中有同步冲突副本"),
    "to": ("{start} to {end}", "{start} 至 {end}"),
    "several": ("{count} days from {start} to {end}", "{start} 至 {end} 之间 {count} 天"),
}
_DAYS_NAMED = 5


@frozen
class Wording:
    chinese: bool

    def of(self, template: str, **values: object) -> str:
        return _TEMPLATES[template][self.chinese].format(**values)

    def listed(self, values: Sequence[object]) -> str:
        return ("、" if self.chinese else ", ").join(map(str, values))

    def days(self, days: Sequence[date]) -> str:
        if len(days) <= _DAYS_NAMED:
            return self.listed(days)
        return self.of("several", count=len(days), start=min(days), end=max(days))

    def sentences(self, verdict: str, *clauses: str) -> str:
        if self.chinese:
            return "".join(f"{sentence}。" for sentence in (verdict, "；".join(clauses)) if sentence)
        rest = "; ".join(clauses)
        return f"{verdict}. {rest[:1].upper()}{rest[1:]}." if rest else f"{verdict}."


@frozen
class Findings:
    """What the summary needs beyond the answer itself."""

    reading: Reading
    records: int
    days_found: Sequence[date]
    scope: str | None
    unscoped: bool


def unanswered(status: Status, code: str, wording: Wording) -> str:
    verdict, caution = ("refused", "refusal") if status is Status.REFUSED else ("unread", "failure")
    return wording.sentences(wording.of(verdict, code=code), wording.of(caution))


def summarise(answer: Answer, findings: Findings, wording: Wording) -> str:
    clauses = []
    if answer.status in (Status.PARTIAL, Status.FAILED):
        clauses.append(wording.of("partial" if answer.items else "failure"))
    if fallback := answer.fallback:
        template = {Status.FOUND: "nearest", Status.PARTIAL: "nearest_read", Status.NO_MATCH: "nothing_earlier"}.get(
            fallback.status, "unknown_earlier"
        )
        if answer.status is not Status.FAILED or fallback.items:
            clauses.append(wording.of(template, day=fallback.days[-1].date))
    if answer.related:
        clauses.append(wording.of("unscoped" if findings.unscoped else "related"))
    parts = [part for part in (answer, answer.fallback, answer.related) if part]
    if any(source.type.endswith(CONFLICT_COPY) for part in parts for source in part.sources):
        clauses.append(wording.of("conflict"))
    return wording.sentences(_verdict(answer, findings, wording), *clauses)


def _verdict(answer: Answer, findings: Findings, wording: Wording) -> str:
    reading, span = findings.reading, answer.date_range
    if answer.error:
        stores = list(dict.fromkeys(gap.store for gap in answer.gaps))
        return wording.of("failed", stores=wording.listed(stores), code=answer.error.code)
    stores_read = wording.listed(answer.stores_read)
    scope = wording.of("scope", scope=findings.scope) if findings.scope else ""
    if span is None:
        return wording.of("none_ever", stores=stores_read, scope=scope)
    whole = str(span.start) if len(span) == 1 else wording.of("to", start=span.start, end=span.end)
    if not answer.items:
        return wording.of("none", stores=stores_read, scope=scope, when=wording.days(reading.days or ()) or whole)
    if reading.date_range is None:
        return wording.of("latest_read" if answer.gaps else "latest", stores=stores_read, when=whole)
    if reading.newest_only and len(span) > 1:
        return wording.of("newest", stores=stores_read, when=max(findings.days_found))
    when = wording.days(findings.days_found) if reading.interpreted_as is Interpretation.DAYS else whole
    records = f"{findings.records} record{'s' * (findings.records != 1)}"
    return wording.of("found", stores=stores_read, when=when, records=records, count=findings.records)
