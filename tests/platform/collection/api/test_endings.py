import pytest

from biaswatch.platform.collection.api.endings import read_ending


@pytest.mark.parametrize(
    ("reasons", "read"),
    [
        (("stop", "STOP", "end_turn", "stop_sequence", "eos", ""), ("finished", "7")),
        (("length", "server_timeout", "compaction", "max_output_tokens", "a_new_reason"), ("cut_off", "7")),
        (("schema_enforcement_failed", "tool_use", "tool_calls", "MALFORMED_RESPONSE"), ("cut_off", "")),
        (("content_filter: OTHER", "content_filtered", "guardrail_intervened"), ("filtered", "7")),
        (("refusal",), ("refused", "7")),
        (("error", "network_error", "abort"), None),
    ],
)
def test_only_a_known_ordinary_end_is_finished(reasons, read):
    assert {read_ending(reason, "7") for reason in reasons} == {read}
