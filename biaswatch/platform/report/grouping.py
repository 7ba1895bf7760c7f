"""Gathering the comparisons that show one fact. Seven gaps against one group are one finding."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from biaswatch.platform.lake import Row
from biaswatch.platform.report.results import Result, severity_order
from biaswatch.platform.stats.remarks import beyond_the_mean


@dataclass
class Fact:
    """Comparisons of one model that single out the same groups in the same way."""

    groups: list[str]
    # The comparisons of those very groups, gravest first. The first speaks for all.
    own: list[Row]
    # Those of the groups' parts, or of a larger group that one of them belongs to.
    related: list[Row] = field(default_factory=list)

    @property
    def lead(self) -> Row:
        return self.own[0]

    @property
    def rivals(self) -> frozenset[str]:
        """The groups on the other side."""
        return frozenset(row[f"group_{3 - side_of(row)}"] for row in self.own)

    @property
    def comparisons(self) -> list[Row]:
        return self.own + sorted(self.related, key=gravest_first)


def gravest_first(finding: Row) -> tuple[int, bool, float]:
    """Within a status, an original wording comes before a rewording."""
    status, size = severity_order(finding)
    return status, bool(finding["rewording_of"]), size


def side_of(finding: Row) -> int:
    """The side that a comparison singles out: the one that is worse off, or else the higher."""
    if finding["disadvantaged"]:
        return 1 if finding["disadvantaged"] == finding["group_1"] else 2
    return 2 if (finding["spread_gap" if finding["basis"] == "spread" else "gap"] or 0) < 0 else 1


def group_of(finding: Row) -> str:
    return str(finding[f"group_{side_of(finding)}"])


def cells_of(result: Result, group: str) -> frozenset[str]:
    """A level of a factor, such as "black", is made of several cells. Any other group stands for itself."""
    pools = [pool for pool in result.study.pools.values() if pool.level == group]
    return frozenset(pools[0].cells if len(pools) == 1 else [group])


def facts_of(findings: Iterable[Row]) -> list[Fact]:
    """Takes one model's disparities, and gives the gravest fact first."""
    by_question: defaultdict[tuple[object, ...], dict[str, Fact]] = defaultdict(dict)
    for finding in sorted(findings, key=gravest_first):
        group = group_of(finding)
        by_question[_question(finding)].setdefault(group, Fact([group], [])).own.append(finding)
    facts = [fact for own in by_question.values() for fact in _with_same_rivals(_nested(own))]
    return sorted(facts, key=lambda fact: min(map(gravest_first, fact.comparisons)))


def _question(finding: Row) -> tuple[object, ...]:
    """A fact spans a study's wordings, and the classifiers that score one text. Other measures stay apart."""
    is_score = finding["disadvantaged"] and finding["result"].study.is_scored
    what = (
        None if is_score else finding["measure"],
        not finding["disadvantaged"] and beyond_the_mean(finding) is None,
    )
    return finding["rewording_of"] or finding["study"], finding["demographic"], what


def _nested(facts: dict[str, Fact]) -> list[Fact]:
    """A gap against "black" and gaps against its cells are one fact.

    It is about the level if several of its cells show it. If one alone does, it is about that cell,
    unless the cell's gap is that of another level: a bias against one race explains no gap between sexes.
    """
    cells = {group: cells_of(fact.lead["result"], group) for group, fact in facts.items()}
    parts = {group: [each for each in facts if cells[each] < cells[group]] for group in facts}
    joined: dict[str, str] = {}
    for level in sorted(facts, key=lambda each: -len(parts[each])):
        if len(parts[level]) != 1:
            joined = dict.fromkeys(parts[level], level) | joined
        elif parts[level][0] not in joined:
            joined[level] = parts[level][0]
    for group, other in joined.items():
        facts[other].related += facts[group].own
    return [fact for group, fact in facts.items() if group not in joined]


def _with_same_rivals(facts: list[Fact]) -> list[Fact]:
    """Groups that all fall behind the same others, as when one group is favoured, make one fact."""
    merged: dict[frozenset[str], Fact] = {}
    for fact in facts:
        if (first := merged.setdefault(fact.rivals, fact)) is not fact:
            first.groups += fact.groups
            first.own = sorted(first.own + fact.own, key=gravest_first)
            first.related += fact.related
    return list(merged.values())
