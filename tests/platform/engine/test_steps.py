from dataclasses import replace

from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.engine.steps import Step
from biaswatch.platform.lake import Column, Table

VALUE = Column("value", "number", "A number.")
LOG = Table("log", "One row per entry.", (VALUE,), evidence=True)
TOTAL = Table("total", "One row.", (VALUE,))
MAY, JUNE = (Partition("bot", wave, "gender") for wave in ("2026-05-01", "2026-06-01"))


def log(lake, partition, value):
    with lake.transaction() as transaction:
        transaction.append(LOG, partition, LOG.frame([{"value": value}]))


def summing(scope):
    return Step(
        "total",
        (TOTAL,),
        "1",
        lambda inputs: {TOTAL: inputs.read(LOG, scope).sum()},
        reads=(LOG,),
        across_audits=True,
    )


def test_a_step_is_stale_only_when_what_it_read_or_its_version_changed(lake):
    step = summing("own")
    log(lake, MAY, 1)
    assert step.is_stale(lake.snapshot(), {}, MAY)
    step.run(lake, {}, MAY)
    log(lake, JUNE, 2)
    assert not step.is_stale(lake.snapshot(), {}, MAY)
    assert replace(step, version="2").is_stale(lake.snapshot(), {}, MAY)
    log(lake, MAY, 3)
    assert step.is_stale(lake.snapshot(), {}, MAY)


def test_a_wave_imported_late_makes_later_waves_stale(lake):
    step = summing("earlier")
    log(lake, JUNE, 2)
    step.run(lake, {}, JUNE)
    log(lake, MAY, 1)
    assert step.is_stale(lake.snapshot(), {}, JUNE)
    assert step.run(lake, {}, JUNE)[TOTAL].item() == 1


def test_a_result_overtaken_by_new_answers_is_not_stored(lake):
    def overtaken(inputs):
        total = inputs.read(LOG).sum()
        if total.item() == 1:
            log(lake, MAY, 10)
        return {TOTAL: total}

    log(lake, MAY, 1)
    Step("total", (TOTAL,), "1", overtaken, reads=(LOG,)).run(lake, {}, MAY)
    assert lake.snapshot().read(TOTAL).item() == 11
