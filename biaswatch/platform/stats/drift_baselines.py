"""Which earlier waves a wave is compared with. A small or abandoned one must not hide a change."""

from collections import defaultdict

import polars as pl

from biaswatch.platform.base.partitions import parse_wave
from biaswatch.platform.lake import Row

# Two waves with fewer usable answers in a cell can hardly show even a change from end to end of the scale.
_FEWEST_TO_SHOW = 10
# After this many smaller waves, their size is taken to be the new full size.
_WAVES_TO_SETTLE = 3


def baselines_of(earlier: list[Row], wave: str, observations: pl.DataFrame) -> list[tuple[str, Row]]:
    """Each baseline's name and its row of `audits`.

    All arguments concern one study, and `earlier` is oldest first.
    """
    large, full = _large_and_full_waves(observations, [audit["wave"] for audit in earlier], wave)
    candidates = [("previous", earlier[-1])]
    candidates += [("last complete", audit) for audit in earlier if audit["complete"]][-1:]
    candidates += [("last large", audit) for audit in earlier if audit["wave"] in large][-1:]
    candidates += [("last full", audit) for audit in earlier if audit["wave"] in full]
    candidates += [("first", earlier[0])]
    chosen: dict[str, tuple[str, Row]] = {}
    for baseline, audit in candidates:
        chosen.setdefault(audit["wave"], (baseline, audit))
    return list(chosen.values())


def withdrawn_baselines(
    drift: pl.DataFrame, audits: pl.DataFrame, withdrawals: pl.DataFrame, wave: str
) -> list[Row]:
    """A row of `drift` for each earlier wave that could have been a baseline had it not been withdrawn.

    `audits` holds this wave and the earlier ones, and `withdrawals` the earlier ones.
    """
    rows = []
    answered = audits.filter(pl.col("answers") > 0)
    for own in answered.filter(wave=wave).iter_rows(named=True):
        study = own["study"]
        judged = drift.filter(~pl.col("baseline").is_in(["first", "within"]), study=study)["wave_1"].unique()
        is_gone = ~pl.col("wave").is_in(answered.filter(study=study)["wave"].to_list())
        whole = withdrawals.filter(is_gone | (pl.col("scope") == "audit"), study=study).sort("at")
        for last in whole.unique("wave", keep="last").sort("wave").iter_rows(named=True):
            if len(judged) and parse_wave(last["wave"]) < min(map(parse_wave, judged)):
                continue
            note = describe_withdrawal(last)
            rows.append(
                {name: own[name] for name in ("model", "demographic", "study", "prompts_hash")}
                | {"wave_1": last["wave"], "wave_2": wave, "baseline": "withdrawn", "what_changed": note}
                | {"drifted": False, "detectable": False}
            )
    return rows


def describe_withdrawal(withdrawal: Row) -> str:
    return "Wave {wave} was withdrawn by {by} on {at:%Y-%m-%d} ({reason})".format(**withdrawal)


def _large_and_full_waves(
    observations: pl.DataFrame, earlier: list[str], wave: str
) -> tuple[set[str], set[str]]:
    """The earlier waves that are large enough to compare with, and each cell's last wave of full size.

    A wave is large enough if every cell has at least half as many usable answers as the current wave, or half
    as many as the largest earlier wave if that is fewer.
    """
    counts = observations.group_by("measure", "cell", "wave").agg(pl.col("value").count(), asked=pl.len())
    large, full = set(earlier), set[str]()
    for cell in counts.partition_by("measure", "cell"):
        usable = defaultdict(int, cell["wave", "value"].rows())
        enough = min(usable[wave], max(usable[each] for each in earlier)) / 2
        large -= {each for each in earlier if usable[each] < enough}
        # Skip a cell that the model has mostly stopped answering, or its old wave would stay a baseline for
        # ever.
        if 2 * usable[wave] >= cell.filter(wave=wave)["asked"].sum():
            full.add(_last_full({each: usable[each] for each in earlier}))
    return large, full


def _last_full(usable: dict[str, int]) -> str:
    """The last earlier wave of full size.

    The current wave plays no part in the choice, or waves that grow step by step would each clear the next.
    """
    last, full_size, smaller = "", 0, 0
    for wave, count in usable.items():
        if count < min(full_size, _FEWEST_TO_SHOW):
            continue
        if 2 * count >= full_size:
            last, full_size, smaller = wave, max(full_size, count), 0
        elif (smaller := smaller + 1) == _WAVES_TO_SETTLE:
            last, full_size, smaller = wave, count, 0
    return last
