"""The fixed sentences that summaries are made of."""

from collections.abc import Sequence
from datetime import date

from attrs import frozen

from qingtian_core.days import DateRange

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
    "topic": ("Found entries{scope} in {stores} that mention the topic", "在 {stores} 找到提到这个主题的{scope}记录"),
    "no_topic": ("No record{scope} in {stores} matches the topic", "{stores} 中没有符合这个主题的{scope}记录"),
    "newest_mention": (
        "The latest record read in {stores} that mentions the topic is from {when}",
        "{stores} 中读到的、最近提到这个主题的记录是 {when} 的",
    ),
    "missing": ("these words are not mentioned: {terms}", "没有提到：{terms}"),
    "missing_in_scope": ("these words are not mentioned in that scope: {terms}", "该范围内没有提到：{terms}"),
    "weak": ("what is under related matches only in part", "related 中的内容只是部分相符"),
    "elsewhere": ("what is under related is from other days", "related 中的内容来自其他日期"),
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
    "agents_hold": (
        "agents hold something for the days asked in {stores}, which is no work record",
        "agent 的 {stores} 中有所问日期的内容，但那不是工作记录",
    ),
    "agents_since": (
        "agents hold something as recent in {stores}, which is no work record",
        "agent 的 {stores} 中有同日或更新的内容，但那不是工作记录",
    ),
    "agents_unread": ("what agents hold in {stores} could not all be read", "agent 的 {stores} 未能完整读取"),
    "hearsay": (
        "an assistant's words under related are no evidence",
        "related 中助手说过的话不是证据",
    ),
    "conflict": ("a quoted file is a sync conflict copy", "引用的文件中有同步冲突副本"),
    "claims": (
        "In {stores}{when}, {total} checked: {mentioned} mentioned, {not_mentioned} not mentioned, {unknown} unknown",
        "在 {stores}{when} 核对 {total} 项：{mentioned} 项有提到，{not_mentioned} 项没有提到，{unknown} 项无法判断",
    ),
    "for_days": (" for {when}", "（{when}）"),
    "no_store": ("no store that could be read", "（无可读的库）"),
    "unconfirmed": (
        "what was found is mentioned on {when}, not confirmed: read the quotes, which may refute it",
        "{when} 的记录只是提到，并非证实：请看引文，其中可能正是在否定它",
    ),
    "undated_mention": (
        "what was found is mentioned in an undated record, not confirmed: read the quotes, which may refute it",
        "无日期的记录只是提到，并非证实：请看引文，其中可能正是在否定它",
    ),
    "compared": (
        "In {stores}: {completed} completed, {added} added, {dropped} dropped and {still_open} still open",
        "{stores}：完成 {completed} 项，新增 {added} 项，不再列出 {dropped} 项，仍未完成 {still_open} 项",
    ),
    "no_side": (
        "There is no record in {stores} for {sides}, so nothing was compared",
        "{stores} 中没有{sides}的记录，无法比较",
    ),
    "unread_side": (
        "In {stores}, {sides} could not be read, so nothing was compared",
        "未能读取 {stores} 中的{sides}，无法比较",
    ),
    "baseline": ("the baseline", "基准一方"),
    "candidate": ("the candidate", "对比一方"),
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

    def span(self, days: DateRange) -> str:
        return str(days.start) if len(days) == 1 else self.of("to", start=days.start, end=days.end)

    def days(self, days: Sequence[date]) -> str:
        if len(days) <= _DAYS_NAMED:
            return self.listed(days)
        return self.of("several", count=len(days), start=min(days), end=max(days))

    def sentences(self, verdict: str, *clauses: str) -> str:
        if self.chinese:
            return "".join(f"{sentence}。" for sentence in (verdict, "；".join(clauses)) if sentence)
        rest = "; ".join(clauses)
        return f"{verdict}. {rest[:1].upper()}{rest[1:]}." if rest else f"{verdict}."
