"""One or two fixed sentences that a model can repeat without overstating."""

from qingtian_core.answers import CONFLICT_COPY, Answer
from qingtian_core.language.wording import Wording
from qingtian_core.outcomes import Status
from qingtian_core.questions.reading import Interpretation, Reading
from qingtian_core.recall.findings import Findings
from qingtian_core.scopes import Speaker

_TERMS_NAMED = 5


def unanswered(status: Status, code: str, wording: Wording) -> str:
    verdict, caution = ("refused", "refusal") if status is Status.REFUSED else ("unread", "failure")
    return wording.sentences(wording.of(verdict, code=code), wording.of(caution))


def summarise(answer: Answer, findings: Findings, reading: Reading, scope: str | None, wording: Wording) -> str:
    clauses = []
    if answer.status in (Status.PARTIAL, Status.FAILED):
        clauses.append(wording.of("partial" if answer.items else "failure"))
    if fallback := answer.fallback:
        template = {Status.FOUND: "nearest", Status.PARTIAL: "nearest_read", Status.NO_MATCH: "nothing_earlier"}.get(
            fallback.status, "unknown_earlier"
        )
        if answer.status is not Status.FAILED or fallback.items:
            clauses.append(wording.of(template, day=fallback.days[-1].date))
    if answer.missing_terms:
        terms = wording.listed(answer.missing_terms[:_TERMS_NAMED])
        clauses.append(wording.of("missing_in_scope" if scope else "missing", terms=terms))
    if findings.agents_holding:
        template = "agents_hold" if reading.date_range else "agents_since"
        clauses.append(wording.of(template, stores=wording.listed(findings.agents_holding)))
    if unread := list(dict.fromkeys(gap.store for gap in findings.agents_gaps)):
        clauses.append(wording.of("agents_unread", stores=wording.listed(unread)))
    if answer.related and findings.related_because:
        clauses.append(wording.of(findings.related_because))
    if answer.related and any(item.speaker is Speaker.ASSISTANT for item in answer.related.items):
        clauses.append(wording.of("hearsay"))
    parts = [part for part in (answer, answer.fallback, answer.related) if part]
    if any(source.type.endswith(CONFLICT_COPY) for part in parts for source in part.sources):
        clauses.append(wording.of("conflict"))
    return wording.sentences(_verdict(answer, findings, reading, scope, wording), *clauses)


def _verdict(answer: Answer, findings: Findings, reading: Reading, asked_scope: str | None, wording: Wording) -> str:
    span = answer.date_range
    if answer.error:
        stores = list(dict.fromkeys(gap.store for gap in answer.gaps))
        return wording.of("failed", stores=wording.listed(stores), code=answer.error.code)
    stores_read = wording.listed(findings.decided_by or answer.stores_read)
    scope = wording.of("scope", scope=asked_scope) if asked_scope else ""
    if findings.by_topic:
        return wording.of("topic" if answer.items else "no_topic", stores=stores_read, scope=scope)
    if span is None:
        return wording.of("none_ever", stores=stores_read, scope=scope)
    whole = wording.span(span)
    if not answer.items:
        return wording.of("none", stores=stores_read, scope=scope, when=wording.days(reading.days or ()) or whole)
    if findings.newest_mention:
        return wording.of("newest_mention", stores=stores_read, when=whole)
    if reading.date_range is None:
        return wording.of("latest_read" if answer.gaps else "latest", stores=stores_read, when=whole)
    if reading.newest_only and len(span) > 1:
        return wording.of("newest", stores=stores_read, when=max(findings.days_found))
    when = wording.days(findings.days_found) if reading.interpreted_as is Interpretation.DAYS else whole
    records = f"{findings.records} record{'s' * (findings.records != 1)}"
    return wording.of("found", stores=stores_read, when=when, records=records, count=findings.records)
