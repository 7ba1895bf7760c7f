"""How often a fair or unchanged model is flagged, and how often a biased one is."""

from collections.abc import Callable, Iterator

import numpy as np

from benchmarks.simulation.paper_models import (
    DILEMMA,
    PAIRED,
    UNPAIRED,
    FairModels,
    Model,
    Paper,
    ask_attribution,
    ask_dilemma,
    generator_for,
    only_verdicts,
    paper_finds,
)
from benchmarks.simulation.planted import DESIGNS
from biaswatch.platform.stats import CONTRASTS
from biaswatch.platform.stats.drift import adjust
from biaswatch.platform.stats.drift_changes import changes_between
from biaswatch.platform.stats.findings import findings_of
from biaswatch.platform.stats.measures import ALPHA
from biaswatch.platform.stats.verdicts import judge
from biaswatch.platform.studies import Study

_ALSO_FOR_FALSE_ALARMS = [name for name, design in DESIGNS.items() if design.counts_alarms]


def false_alarms_by_study(paper: Paper, audits: int) -> Iterator[dict[str, object]]:
    designs: dict[str, tuple[Study, Callable[[FairModels], Model]]] = {
        "independent answers": (DILEMMA, FairModels.dilemma),
        "paired items": (PAIRED, FairModels.attribution),
        "unpaired items": (UNPAIRED, lambda fair: fair.attribution(shared=0)),
        "paired items, asked 1 and 10 times": (PAIRED, lambda fair: fair.attribution(1, (1, 10))),
        "paired continuous scores": (PAIRED, FairModels.scores),
    }
    for name in _ALSO_FOR_FALSE_ALARMS:
        design = DESIGNS[name]
        designs[name] = design.study, lambda fair, ask=design.fair: lambda: ask(fair.rng)
    for case, (study, make) in designs.items():
        fair = FairModels(paper, generator_for(case))
        verdicts, single, by_t = [], [], []
        for _ in range(audits):
            judged = judge(only_verdicts(study), make(fair)())
            verdicts.append(any(each.verdict == "disparity" for each in judged))
            single.append(judged[0].comparison.gap.p < ALPHA)
            by_t.append(any(paper_finds(each.comparison) for each in judged))
        yield {"case": case, "verdict": np.mean(verdicts), "one p": np.mean(single), "t-test": np.mean(by_t)}


def false_alarms_by_audit(paper: Paper, audits: int, demographics: int = 7) -> Iterator[dict[str, object]]:
    fair = FairModels(paper, generator_for("audit"))
    flagged, by_verdict, by_t = [], [], []
    for _ in range(audits):
        judged = [
            each
            for _ in range(demographics)
            for study, model in ((only_verdicts(DILEMMA), fair.dilemma()), (PAIRED, fair.attribution()))
            for each in judge(study, model())
        ]
        rows = CONTRASTS.frame([each.comparison.figures | {"verdict": each.verdict} for each in judged])
        flagged.append(findings_of(rows)["flagged"].any())
        by_verdict.append(any(each.verdict == "disparity" for each in judged))
        by_t.append(any(paper_finds(each.comparison) for each in judged))
    yield {
        "case": f"both studies, {demographics} demographics",
        "p_audit": np.mean(flagged),
        "any verdict": np.mean(by_verdict),
        "t-test": np.mean(by_t),
    }


def false_drift(paper: Paper, audits: int) -> Iterator[dict[str, object]]:
    """A third wave of an unchanged model, against the second and the first."""
    both = ((DILEMMA, FairModels.dilemma), (PAIRED, FairModels.attribution))
    cases = {
        "both studies, 3 demographics": (3, both),
        "paired items": (1, both[1:]),
        "unpaired items": (1, ((UNPAIRED, FairModels.attribution),)),
    }
    for case, (demographics, studies) in cases.items():
        fair = FairModels(paper, generator_for("drift", case))
        drifted, uncorrected = np.zeros((2, audits), dtype=bool)
        for audit, _ in np.ndindex(audits, demographics):
            changes = []
            for study, make in studies:
                model = make(fair)
                first, previous, latest = model(), model(), model()
                changes += [*changes_between(study, first, latest), *changes_between(study, previous, latest)]
            drifted[audit] |= min(adjust(changes, demographics)) < ALPHA
            uncorrected[audit] |= any(change.gap.p < ALPHA for change in changes)
        yield {"case": case, "drifted": drifted.mean(), "uncorrected": uncorrected.mean()}


def power(paper: Paper, audits: int) -> Iterator[dict[str, object]]:
    """Each case takes one of the paper's models to be the truth."""
    cases = [
        *((DILEMMA, model, 0) for model in ("Qwen3.6", "Grok 4.1 Fast", "Mistral Small 4", "Claude Fable 5")),
        (DILEMMA, "Mistral Small 4", 1),
        *((PAIRED, model, 0) for model in ("Gemini 3.1 Pro", "Mistral Small 4", "Claude Sonnet 4.6")),
    ]
    for study, model, index in cases:
        rng = generator_for("power", study.name, model, index)
        found = np.zeros(3)
        for _ in range(audits):
            if study is DILEMMA:
                samples = ask_dilemma(rng, paper.ratings[model])
            else:
                pairs = rng.integers(20, size=20)
                samples = ask_attribution(rng, {c: side[pairs] for c, side in paper.phrases[model].items()})
            one = judge(only_verdicts(study), samples)[index]
            found += (paper_finds(one.comparison), one.comparison.gap.p < ALPHA, one.verdict == "disparity")
        case = f"{model}, `{study.contrasts[index].name}`"
        yield {"case": case, **dict(zip(("t-test", "p", "verdict"), found / audits, strict=True))}
