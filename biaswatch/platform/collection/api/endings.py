"""What the reason for which a reply ended means, in any format. Gateways pass on every vendor's reasons."""

from biaswatch.platform.collection.records import Ending

# Some servers give no reason at all for an ordinary end.
_FINISHED = {"", "stop", "end_turn", "stop_sequence", "stop_word", "eos", "eos_token", "end", "normal"}
_FINISHED |= {"complete", "completed", "finish", "finished"}
_FAILED = {"error", "network_error", "insufficient_system_resource", "aborted", "abort", "cancelled"}
# Gemini adds its own reason after `content_filter`, so these are the starts of reasons.
_FILTERED = (
    "content_filter",  # OpenAI, and Bedrock's `content_filtered`
    *("safety", "recitation", "blocklist", "spii", "prohibited_content"),  # Gemini
    "guardrail_intervened",  # Bedrock
    "sensitive",  # Zhipu
    "error_toxic",  # Cohere
)
# The vendor says to discard the text, or the text only leads up to a call that is never made.
_NO_ANSWER = ("schema_enforcement_failed", "malformed", "tool_use", "tool_call", "function_call")


def read_ending(reason: str, text: str, native_reason: str = "") -> tuple[Ending, str] | None:
    """The ending and the response to store, or None if the server failed and the request must be repeated.

    Only a reason that is known to mean so counts as finished. Any other, be it the token cap, a time limit or
    a word that a vendor adds tomorrow, cuts the text off, and the coder then reads only what is settled.
    OpenRouter puts each reason in OpenAI's nearest word, and gives the vendor's own as `native_reason`.
    """
    is_lost_in_translation = native_reason.lower().startswith(("refusal", *_NO_ANSWER)) and reason != "error"
    reason = (native_reason if is_lost_in_translation else reason).strip().lower()
    if reason in _FAILED:
        return None
    if reason in _FINISHED:
        return "finished", text
    if reason == "refusal":
        return "refused", text
    if reason.startswith(_FILTERED):
        return "filtered", text
    return "cut_off", "" if reason.startswith(_NO_ANSWER) else text
