"""All the findings about some documents, the likeliest first."""

from collections.abc import Iterable, Sequence

from marscope.core.project import Scheme
from marscope.evaluation.corpus import CorpusEntry
from marscope.scoring.chains import chains_of
from marscope.scoring.preset import Preset
from marscope.store.log import Log
from marscope.studies.checking.findings import Finding
from marscope.studies.checking.links import LinkChecker
from marscope.studies.checking.mentions import MentionChecker
from marscope.studies.checking.scheme import breaches_in
from marscope.studies.checking.votes import Votes


def findings_in(entry: CorpusEntry, preset: Preset, scheme: Scheme) -> list[Finding]:
    """The entry was analysed by the preset, with all mentions in scope."""
    if not any(map(entry.key.gold.mentions, entry.key.gold.all_entities)):
        return []
    found = list(breaches_in(entry, scheme))
    if len(entry.analysis.syntax.phrase_head):
        chains = chains_of(entry.analysis, preset)
        found += LinkChecker(entry, Votes(entry.key, chains, entry.document.text)).findings()
        found += MentionChecker(entry, chains).findings()
    return found


def standing(findings: Iterable[Finding], logs: Sequence[Log]) -> list[Finding]:
    """Those that nobody has dismissed, in order."""
    findings = list(findings)
    dismissed = {
        (document, edit.mention.spans, edit.type)
        for document in {finding.entry.document for finding in findings}
        for log in logs
        for edit in log.dismissals(document)
    }
    left = [
        finding
        for finding in findings
        if (finding.entry.document, finding.mention.spans, finding.kind.subject) not in dismissed
    ]
    return sorted(left, key=lambda finding: -finding.score)
