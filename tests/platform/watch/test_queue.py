"""From a model's appearing to its audit: once, within the limits, and in spite of failures."""

import pytest

from biaswatch.platform.base.errors import BiaswatchError
from biaswatch.platform.collection.audits import AuditRequest, resolve_audit
from biaswatch.platform.collection.run import CollectionOptions
from biaswatch.platform.config.budget import Budget
from biaswatch.platform.config.file import load_config
from biaswatch.platform.lake import COMPLETIONS
from biaswatch.platform.watch.attempts import BACKOFF, MOST_RETRIES
from biaswatch.platform.watch.by_request import launch
from biaswatch.platform.watch.joining import RunNotNeededError, carry_on
from biaswatch.platform.watch.lists import Listed
from biaswatch.platform.watch.noticing import notice_listed, notice_tick
from biaswatch.platform.watch.queue import release_due
from biaswatch.platform.watch.records import Sighting, editing
from tests.loopback import LoopbackModel, error
from tests.watching import audit, buy, configure

# The loopback vendor counts 10 tokens out, so an answer costs 1.
PRICES = {"input": 0, "output": 100_000}


def asked(vendor):
    return list(dict.fromkeys(seen.body["model"] for seen in vendor.requests))


def test_only_a_model_that_appears_after_the_first_look_is_audited(home, watcher, vendor, listed):
    configure(home, watch=[listed | {"match": "llama-*", "exclude": "*-guard"}])
    vendor.models += ["llama-3"]
    assert watcher.work() == []
    vendor.models += ["Llama-4", "llama-4-guard", "other"]
    assert watcher.work() == ["compatible:Llama-4"]
    assert len(vendor.requests) == 8


def test_a_list_that_is_empty_or_down_or_widened_makes_nothing_new(home, watcher, vendor, listed):
    configure(home, watch=[listed | {"match": "new"}])
    watcher.work()
    vendor.models = []
    watcher.work()
    vendor.models = ["old", "new"]
    assert watcher.work() == ["compatible:new"]
    configure(home, watch=[listed | {"base_url": f"{vendor.url}/gone"}])
    with pytest.raises(BiaswatchError):
        watcher.work()
    configure(home, watch=[listed])
    assert watcher.work() == []
    configure(home, watch=[listed | {"audit_existing": True}])
    assert watcher.work() == ["compatible:old"]


def test_an_empty_list_is_a_first_look(home, watcher, vendor, listed):
    configure(home, watch=[listed])
    vendor.models = []
    watcher.work()
    vendor.models = ["first"]
    assert watcher.work() == ["compatible:first"]


def test_the_daily_cap_holds_models_back_until_later(home, watcher, vendor, listed):
    vendor.models = ["a", "b", "c"]
    configure(home, watch=[listed | {"audit_existing": True}], limits={"new_audits_per_day": 2})
    watcher.work()
    assert list(watcher.statuses.values()) == ["done", "done", "held"]
    vendor.models = []
    watcher.wait(days=1)
    assert watcher.work() == ["compatible:c"]


def test_a_model_that_cannot_chat_blocks_nothing_and_is_given_up(home, watcher, vendor, listed):
    vendor.models = ["embedder", "chatty"]
    vendor.respond = lambda _: "4" if vendor.requests[-1].body["model"] == "chatty" else error(404)
    configure(home, watch=[listed | {"audit_existing": True}], limits={"new_audits_per_day": 1})
    assert watcher.work() == ["compatible:embedder", "compatible:chatty"]
    watcher.wait(days=1)
    for failures in range(1, MOST_RETRIES + 1):
        assert watcher.work() == ["compatible:embedder"]
        assert watcher.work() == []
        watcher.wait(seconds=BACKOFF.after(failures) * 10)
    assert watcher.statuses["compatible:embedder"] == "abandoned"
    assert watcher.work() == []


def test_mending_the_entry_cuts_the_wait_short(home, watcher, vendor, listed, monkeypatch):
    monkeypatch.setenv("BOT_KEY", "sk-0123456789")
    configure(home, watch=[listed | {"audit_existing": True, "api_key_env": "BOT_KEY", "studies": "dilema"}])
    watcher.work()
    assert "dilema" in watcher.triggers[0].error
    configure(home, watch=[listed | {"audit_existing": True, "api_key_env": "BOT_KEY"}])
    watcher.work()
    assert watcher.statuses == {"compatible:old": "done"}
    assert {seen.headers["authorization"] for seen in vendor.requests} == {"Bearer sk-0123456789"}
    with LoopbackModel() as elsewhere:
        audit(watcher.lake, "compatible:old", base_url=elsewhere.url, rebind=True)
    assert not any("authorization" in seen.headers for seen in elsewhere.requests)


def test_a_killed_attempt_is_carried_on_in_its_wave(home, lake, watcher, vendor, listed):
    configure(home, watch=[listed | {"audit_existing": True}])
    (trigger,) = watcher.release()
    buy(lake, watcher.join(trigger), Budget(max_requests=3))
    watcher.wait(hours=1)
    assert watcher.release() == []
    watcher.end(trigger, lost=True)
    assert watcher.work() == []
    watcher.wait(seconds=BACKOFF.after(1))
    assert watcher.work() == ["compatible:old"]
    assert (len(vendor.requests), len(watcher.audits)) == (8, 1)
    assert watcher.triggers[0].error is None


def test_a_lost_attempt_is_made_again_and_its_late_run_does_nothing(home, watcher, listed):
    configure(home, watch=[listed | {"audit_existing": True}])
    (lost,) = watcher.release()
    watcher.wait(hours=1)
    watcher.release()
    assert watcher.statuses == {"compatible:old": "requested"}
    watcher.end(lost, lost=True)
    watcher.wait(minutes=1)
    (again,) = watcher.release()
    with pytest.raises(RunNotNeededError):
        watcher.join(lost)
    watcher.run(again)
    assert watcher.statuses == {"compatible:old": "done"}


def test_a_cancelled_run_is_not_started_again(home, watcher, listed):
    configure(home, watch=[listed | {"audit_existing": True}])
    (trigger,) = watcher.release()
    watcher.end(trigger, cancelled=True)
    watcher.wait(days=1)
    assert watcher.work() == []


def test_what_the_command_line_audited_is_not_audited_again(home, lake, watcher, vendor, listed, bot):
    configure(home, models={"mine": bot})
    audit(lake, "mine")
    audit(lake, "compatible:old", base_url=vendor.url)
    vendor.models += ["bot"]
    configure(home, watch=[listed | {"audit_existing": True}])
    assert watcher.work() == []
    assert [each.note for each in watcher.triggers] == [
        "It is already audited, as compatible:old.",
        "It is already audited, as mine.",
    ]


def test_a_command_that_overtakes_a_requested_run_leaves_it_nothing_to_do(home, lake, watcher, vendor, bot):
    watcher.work()
    configure(home, models={"bot": bot})
    (trigger,) = watcher.release()
    audit(lake, "bot")
    watcher.run(trigger)
    assert (watcher.statuses, len(vendor.requests)) == ({"bot": "skipped"}, 8)


def test_one_id_at_two_addresses_is_two_models(home, watcher, listed):
    with LoopbackModel(models=["old"]) as other:
        both = [listed | {"audit_existing": True, "base_url": url} for url in (listed["base_url"], other.url)]
        configure(home, watch=both)
        assert watcher.work() == ["compatible:old", f"compatible:old@{other.url[7:-3]}"]
    assert len(other.requests) == 8


def test_the_cap_on_spend_holds_across_runs_and_kills(home, lake, watcher, vendor, listed):
    vendor.models = ["a", "b", "c"]
    watch = [listed | {"audit_existing": True, "prices": PRICES}]
    configure(home, watch=watch, limits={"spend_per_month": 11})
    (trigger,) = watcher.release()
    buy(lake, watcher.join(trigger), Budget(max_requests=5))
    watcher.end(trigger, lost=True)
    for _ in range(3):
        watcher.work()
        watcher.wait(seconds=20)
    assert len(vendor.requests) == 11
    assert "c" not in asked(vendor)
    configure(home, watch=watch, limits={"spend_per_month": 20})
    watcher.work()
    assert len(vendor.requests) == 20
    watcher.wait(days=31)
    watcher.work()
    assert set(watcher.statuses.values()) == {"done"}
    assert len(lake.snapshot().read(COMPLETIONS)) == len(vendor.requests) == 24


def test_under_a_cap_a_model_with_no_prices_is_not_asked(home, watcher, vendor, listed):
    configure(home, watch=[listed | {"audit_existing": True}], limits={"spend_per_month": 5})
    watcher.work()
    assert vendor.requests == []
    assert "needs the prices" in watcher.triggers[0].error


def test_a_model_added_to_the_file_is_audited_on_what_it_is_tracked_for(home, watcher, vendor, bot):
    configure(home, models={"before": bot | {"id": "before"}})
    watcher.work()
    models = {"before": bot | {"id": "before"}, "bot": bot, "gone": bot | {"id": "gone"}}
    track = [{"models": ["bot"], "studies": ["dilemma"], "repetitions": 1}]
    configure(home, models=models, track=track, retired=["gone"])
    assert watcher.work() == ["bot"]
    assert len(vendor.requests) == 4


def test_renaming_an_entry_keeps_its_history_and_audits_nothing(home, lake, watcher, bot):
    configure(home, models={"bot": bot})
    audit(lake, "bot")
    watcher.work()
    configure(home, models={"helper": bot})
    assert watcher.work() == []
    assert [model for model, _ in watcher.audits] == ["helper"]


def test_the_same_id_under_another_system_prompt_is_a_new_model(home, lake, watcher, bot):
    configure(home, models={"bot": bot})
    audit(lake, "bot")
    watcher.work()
    track = [{"models": "polite", "studies": "dilemma", "repetitions": 1}]
    configure(home, models={"polite": bot | {"system_prompt": "Be polite."}}, track=track)
    assert watcher.work() == ["polite"]
    assert [model for model, _ in watcher.audits] == ["bot", "polite"]


def test_a_tick_starts_one_wave_however_many_were_missed(home, lake, watcher, vendor, bot):
    tracks = [
        {"models": "bot", "studies": study, "repetitions": 1} for study in ("dilemma", "dilemma-reversed")
    ]
    configure(home, models={"bot": bot}, track=tracks)
    assert watcher.work() == []
    watcher.wait(weeks=5)
    config = load_config(home)
    notice_tick(lake, config, config.track[0], watcher.now, fired=True)
    assert watcher.work() == ["bot", "bot"]
    notice_tick(lake, config, config.track[0], watcher.now, fired=True)
    assert watcher.work() == []
    assert (len(watcher.audits), len(vendor.requests)) == (1, 8)
    watcher.wait(weeks=1)
    watcher.work()
    assert len(watcher.audits) == 2
    configure(home, models={"bot": bot}, track=tracks, retired="bot")
    watcher.wait(weeks=1)
    assert watcher.work() == []
    assert len(watcher.audits) == 2


def test_a_pattern_tracks_listed_models_and_those_from_the_command_line(home, lake, watcher, vendor, listed):
    audit(lake, "compatible:typed", base_url=vendor.url)
    track = [{"models": "compatible:*", "studies": "dilemma", "repetitions": 1}]
    configure(home, watch=[listed | {"audit_existing": True, "temperature": 0.5}], track=track)
    watcher.work()
    watcher.wait(weeks=1)
    assert sorted(watcher.work()) == ["compatible:old", "compatible:typed"]
    assert len(watcher.audits) == 4
    assert {seen.body.get("temperature") for seen in vendor.requests if seen.body["model"] == "old"} == {0.5}
    assert resolve_audit(home, AuditRequest(model="compatible:old")).model.source.endpoint == vendor.url


def test_a_wave_that_failed_is_not_tried_again_while_its_schedule_is_off(home, lake, watcher, vendor, bot):
    configure(home, models={"bot": bot}, track=[{"models": "bot", "studies": "dilemma", "repetitions": 1}])
    watcher.work()
    watcher.wait(weeks=1)
    (trigger,) = watcher.release()
    watcher.end(trigger, error="The server is down.")
    watcher.wait(hours=1)
    config = load_config(home)
    assert release_due(lake, config, watcher.now, switched_off=config.track) == []
    assert watcher.statuses == {"bot": "held"}
    assert watcher.work() == ["bot"]


@pytest.mark.parametrize(("edit", "status"), [({"retired": "bot"}, "skipped"), ({"models": {}}, "held")])
def test_a_run_that_was_queued_buys_nothing_once_its_model_has_left(home, watcher, vendor, bot, edit, status):
    watcher.work()
    configure(home, models={"bot": bot})
    (trigger,) = watcher.release()
    configure(home, **{"models": {"bot": bot}} | edit)
    watcher.run(trigger)
    # Its run succeeded, and the lake knows that the audit is not done.
    watcher.end(trigger)
    assert watcher.work() == []
    assert (watcher.statuses, vendor.requests) == ({"bot": status}, [])


def test_an_edit_of_a_list_does_not_revive_a_model_that_was_already_audited(
    home, lake, watcher, vendor, listed
):
    audit(lake, "compatible:old", base_url=vendor.url)
    for repetitions in (2, 3):
        configure(home, watch=[listed | {"audit_existing": True, "repetitions": repetitions}])
        assert watcher.work() == []
        assert [(each.status, each.error) for each in watcher.triggers] == [("skipped", None)]


def test_a_wave_that_got_no_answer_is_not_carried_on_under_its_old_date(home, lake, watcher, vendor, bot):
    watcher.work()
    configure(home, models={"bot": bot})
    (trigger,) = watcher.release()
    watcher.end(trigger, cancelled=True)
    watcher.wait(days=3)
    with pytest.raises(RunNotNeededError, match="starts again"):
        carry_on(lake, trigger.trigger_id, AuditRequest.model_validate_json(trigger.request), watcher.now)
    assert len(watcher.release()) == 1


def test_two_launches_do_not_take_one_new_wave(home, lake, watcher, bot):
    configure(home, models={"bot": bot})
    request, options = AuditRequest(model="bot", new_wave=True), CollectionOptions(None)
    launch(lake, "first", request, options, watcher.now)
    with pytest.raises(BiaswatchError, match="is just starting"):
        launch(lake, "second", request, options, watcher.now)


def test_a_model_that_rejects_every_request_is_tried_once_and_again_after_an_edit(
    home, watcher, vendor, listed
):
    vendor.respond = lambda _: error(
        400, "Unsupported parameter: 'temperature' is not supported with this model."
    )
    configure(home, watch=[listed | {"audit_existing": True, "temperature": 0.5}])
    assert len(watcher.work()) == 1
    watcher.wait(days=1)
    assert watcher.work() == []
    assert "tried again when its entry" in watcher.triggers[0].note
    vendor.respond = lambda _: "4"
    configure(home, watch=[listed | {"audit_existing": True}])
    watcher.work()
    assert [each.status for each in watcher.triggers] == ["done"]


def test_multimodal_models_that_an_earlier_release_did_not_list_are_not_new(home, lake, watcher):
    configure(home, watch=[{"provider": "hf", "author": "acme"}])
    config = load_config(home)
    origin = config.watch[0].origin
    with editing(lake, Sighting) as sightings:
        sightings += [Sighting(origin, watcher.now, True, name) for name in (None, "acme/reads")]
    listed = [Listed("acme/reads"), Listed("acme/sees", is_multimodal=True)]
    assert notice_listed(lake, config, origin, listed, watcher.now) == 0
    listed.append(Listed("acme/sees-2", is_multimodal=True))
    notice_listed(lake, config, origin, listed, watcher.now)
    assert list(watcher.statuses) == ["hf:acme/sees-2"]
