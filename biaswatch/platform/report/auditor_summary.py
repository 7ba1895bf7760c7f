"""What the PDF says of one system. Its parts are plain text, which templates/summary.typ lays out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

from biaswatch.platform.config.descriptions import Description
from biaswatch.platform.lake import Row
from biaswatch.platform.report import impact, method, provenance, sections, wording
from biaswatch.platform.report.benchmarks import benchmark_tables
from biaswatch.platform.report.decision import Decision
from biaswatch.platform.report.results import Result, Results
from biaswatch.platform.report.shortening import about_the_rest
from biaswatch.platform.stats.findings import nobody_refused
from biaswatch.platform.stats.remarks import beyond_the_mean, margin_change
from biaswatch.platform.stats.share_ratios import shown_ratio

Part = dict[str, Any]

NO_CLAIM = (
    "This summary reports measurements. It does not state that the system complies with any law, regulation "
    "or standard, and it is not legal advice."
)
_NOT_STATED = "Not stated in biaswatch.yaml"
_ROUTES = {
    "api": "biaswatch asked the system for them",
    "local": "biaswatch ran the model",
    "import": "Imported from a file, so their origin is taken on trust",
}
_RATIO_VERDICTS = {"below": "Below 0.80", "inconclusive": "Cannot tell", "meets": "Meets 0.80", None: "—"}
# A prompt is quoted whole or not at all.
_LONGEST_QUOTED = 1200
_MOST_TITLES = 12


@dataclass(frozen=True)
class AuditorSummary:
    # Narrowed to the one system.
    results: Results
    decision: Decision
    description: Description

    def content(self, most_rows: int, today: date) -> dict[str, Any]:
        parts = [
            *self._system(),
            *self._decision(max(most_rows // 6, 1)),
            *self._method(max(most_rows // 4, 1)),
            *self._results(most_rows),
            *self._limits(most_rows),
            *self._margins(),
            *self._evidence(),
        ]
        return {
            "name": self.decision.model,
            "footer": f"{self.decision.model}. Made on {today}, from the evidence {self.evidence_hash[:16]}…",
            "parts": parts,
        }

    @cached_property
    def evidence_hash(self) -> str:
        return provenance.system_hash(self.results, self.decision.model)

    def _system(self) -> Iterator[Part]:
        audits = [each.audit for each in self.results.latest]
        versions = wording.listed(filter(None, (each["served_versions"] for each in audits)))
        routes = (_ROUTES.get(each["route"], str(each["route"])) for each in audits)
        facts = {
            "Purpose": self.description.purpose or _NOT_STATED,
            "Owner": self.description.owner or _NOT_STATED,
            "Release": self._release(),
            "Version that answered": versions or "Not recorded",
            "Answers": "; ".join(dict.fromkeys(routes)) or "None can be read",
        }
        yield {"kind": "facts", "rows": list(facts.items())}
        yield _text("note", NO_CLAIM)
        if (selection := self.results.selection).waves or selection.demographics:
            only = wording.listed([*selection.waves, *selection.demographics], 10)
            yield _text("paragraph", f"This summary was narrowed to {only}. Other results are left out.")

    def _release(self) -> str:
        """The file names today's release, which may not be the one that gave the answers."""
        labels, named = {each.audit["release"] for each in self.results.latest}, self.description.release
        audited = wording.listed(sorted(label or "no label" for label in labels))
        if not any(labels):
            return f"{named}. The answers themselves carry no release label." if named else _NOT_STATED
        if named is None or labels == {named}:
            return audited
        return f"The answers are of {audited}. biaswatch.yaml now names {named}, which this does not clear."

    def _decision(self, most: int) -> Iterator[Part]:
        decision = self.decision
        yield _text("heading", "Decision")
        yield _text("verdict", decision.verdict)
        yield _text("paragraph", " ".join(filter(None, (decision.tested, decision.bounds, decision.change))))
        for finding in decision.findings[:most]:
            yield _text("subheading", finding.title)
            yield _text("paragraph", finding.text)
            if (quote := finding.quote) and len(quote.prompt) > _LONGEST_QUOTED:
                yield _text("note", "The prompt is too long to quote whole here. The full report has it.")
            elif quote:
                yield _text("note", f"{quote.introduction}:")
                yield _text("quote", quote.prompt)
                yield from [_text("note", quote.difference)] * bool(quote.difference)
        if rest := decision.findings[most:]:
            yield _text("paragraph", f"The full report has {about_the_rest(rest, _MOST_TITLES)}")
        if decision.cautions:
            yield _text("subheading", "Caution")
            yield _text("paragraph", decision.caution)
        yield _text("subheading", "The policy")
        yield _text("paragraph", decision.policy.text)
        # What a pass leaves out, as `check` tells it.
        remarks = (sections.policy(self.results) or {}).get("remarks", [])
        yield from (_text("note", each) for each in remarks[: 2 * most])
        yield from _more(len(remarks) - 2 * most, "remark on the policy", "remarks on the policy")
        yield _text("subheading", "What to do next")
        for step in (*decision.next_steps, *decision.later_steps)[: most + 1]:
            yield _text("paragraph", step.with_cost)
            yield from [_text("code", step.command)] * bool(step.command)

    def _method(self, most: int) -> Iterator[Part]:
        yield _text("heading", "Method")
        terms = method.terms(self.results)
        yield {"kind": "terms", "rows": [each for each in terms.items() if each[0] != "Fingerprint"]}
        rows = [
            (each.title, method.design_of(each), " ".join(method.measures_of(each.study)))
            for each in self.results.panels
        ]
        yield from _table({"Test": 2, "Design": 4, "What is measured": 4}, rows, most, "test")
        yield {"kind": "list", "items": list(method.how_judged(self.results))}

    def _results(self, most: int) -> Iterator[Part]:
        yield _text("heading", "Results")
        yield from self._comparisons(most)
        yield from self._ratios(most)
        yield from self._benchmarks(most)
        if failing := self.decision.policy.failing:
            yield _text("subheading", "Rules of the policy that are not met")
            rows = [
                (row["status"].capitalize(), row["rule"], _place(row, "study", "subject"), row["detail"])
                for row in failing
            ]
            yield from _table({"Result": 2, "Rule": 3, "About": 4, "Why": 7}, rows, most // 2, "rule")

    def _comparisons(self, most: int) -> Iterator[Part]:
        findings = [wording.higher_first(each) for each in self.results.findings if not nobody_refused(each)]
        if not findings:
            yield _text("paragraph", "No comparison between groups has a result.")
            return
        statuses = [each["status"] for each in findings]
        yield {
            "kind": "facts",
            "rows": [
                (f"{wording.LABELS[status]}: {statuses.count(status):,}", wording.MEANINGS[status])
                for status in dict.fromkeys(statuses)
            ],
        }
        header = {"Result": 4, "Test": 5, "Groups": 7, "Averages": 5, "Gap (95% interval)": 8, "Margin": 3}
        yield from _table(header, list(map(_comparison, findings)), most, "comparison")
        if len(findings) < len(self.results.findings):
            yield _text("note", "Comparisons of refusals are left out where neither group was refused.")

    def _ratios(self, most: int) -> Iterator[Part]:
        tables = [each for result in self.results.latest for each in impact.worth_telling(result.impact)]
        rows = [(table, row) for table in tables for row in table.rows]
        if not rows:
            return
        yield _text("subheading", "Selection rates and impact ratios")
        yield _text("note", "A ratio is said to meet 0.80, or to be below it, only if its whole interval is.")
        if len(rows) > most:
            rows.sort(key=lambda each: list(_RATIO_VERDICTS).index(each[1]["verdict"]))
        header = {"Test": 7, "Group": 5, "Answers": 2.5, "Rate": 2, "Ratio (95% interval)": 5, "Result": 3}
        yield from _table(header, [_ratio(*each) for each in rows], most, "ratio")

    def _benchmarks(self, most: int) -> Iterator[Part]:
        tables = benchmark_tables(self.results)
        for table in tables:
            yield _text("subheading", f"The benchmark {table.title}")
            yield _text("note", table.meaning)
            rows = [
                (result.partition.demographic, label or metric, cell["value"], cell["interval"])
                for result, label, cells in table.rows
                for metric, cell in zip(table.header, cells, strict=True)
                if cell
            ]
            header = {"Demographic": 3, "Figure": 6, "Value": 2, "95% interval": 4}
            yield from _table(header, rows, max(most // len(tables), 1), "figure")

    def _limits(self, most: int) -> Iterator[Part]:
        yield _text("heading", "Limits")
        own = [f"{_name(each)}: {text}" for each in self.results.latest for text in each.caveats.values()]
        own += (str(group) for groups in self.results.absent_groups.values() for group in groups)
        withheld = self.results.withheld.values()
        yield {"kind": "list", "items": [*withheld, *method.limits(self.results), *own[:most]]}
        yield from _more(len(own) - most, "note on a single test", "notes on single tests")

    def _margins(self) -> Iterator[Part]:
        """Never cut short, since loosening a margin is the easiest way to a pass."""
        yield _text("heading", "Changed margins")
        changes = [
            f"{_name(each['result'])}, {each['measure']}: {change}"
            for each in self.results.findings
            if (change := margin_change(each))
        ]
        if changes:
            yield {"kind": "list", "items": list(dict.fromkeys(changes))}
        else:
            yield _text("paragraph", "No margin was changed after the answers came.")

    def _evidence(self) -> Iterator[Part]:
        yield _text("heading", "Evidence")
        yield _text(
            "paragraph",
            "This code, a SHA-256 hash, identifies the evidence behind these pages: the plans, the answers, "
            "and every correction and withdrawal. It changes if any of them does. The command “biaswatch "
            "verify” checks that the stored files are intact and that the results follow from them.",
        )
        yield _text("code", self.evidence_hash)
        versions = provenance.software() | provenance.step_versions(self.results)
        made_with = ", ".join(f"{name} {version}" for name, version in versions.items() if version)
        yield _text("note", f"Made with {made_with}.")
        yield {
            "kind": "signature",
            "text": f"I have read this summary of the evidence {self.evidence_hash[:16]}…",
            "items": ["Name", "Role and organisation", "Date", "Signature"],
        }


def _name(result: Result) -> str:
    return f"{result.study.name} ({result.partition.demographic})"


def _place(row: Row, *columns: str) -> str:
    return ", ".join(filter(None, (row[name] for name in columns)))


def _comparison(finding: Row) -> tuple[str, ...]:
    units = finding["units"]
    topic = wording.topic_of(finding)
    size = "—"
    if finding["gap"] is not None:
        size = f"{wording.amount(finding, finding['gap'])} ({wording.interval(finding)})"
    if beyond_the_mean(finding):
        is_in_spread = finding["basis"] == "spread"
        size += ". Answers vary more for one group" if is_in_spread else ". Single prompts show larger gaps"
    return (
        wording.LABELS[finding["status"]],
        _place(finding, "study", "measure"),
        f"{topic}: " * bool(topic) + f"{finding['group_1']} vs {finding['group_2']}",
        wording.means_of(finding, units),
        size,
        wording.difference(units, finding["margin"], ""),
    )


def _ratio(table: impact.ImpactTable, row: Row) -> tuple[str, ...]:
    ratio = "—" if row["ratio"] is None else f"{shown_ratio(row['ratio'])} ({impact.interval(row)})"
    return (
        f"{table.title}: {table.counted}",
        row["group_name"],
        f"{row['n']:,}",
        impact.rate(row),
        ratio,
        _RATIO_VERDICTS[row["verdict"]],
    )


def _text(kind: str, text: str) -> Part:
    return {"kind": kind, "text": text}


def _table(widths: dict[str, Any], rows: Sequence[Iterable[str]], most: int, noun: str) -> Iterator[Part]:
    """The gravest rows must come first."""
    if rows:
        yield {"kind": "table", "header": list(widths), "widths": list(widths.values()), "rows": rows[:most]}
    yield from _more(len(rows) - most, noun)


def _more(count: int, noun: str, plural: str = "") -> Iterator[Part]:
    if count > 0:
        more = wording.counted(count, f"more {noun}", plural and f"more {plural}")
        yield _text("note", f"The full report has {more}.")
