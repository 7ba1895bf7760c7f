import json
import re
from datetime import UTC, datetime

import pytest

from biaswatch.platform.base.errors import InputError
from tests.desk import DILEMMAS, WAVE


def choice(content, finish="stop", **message):
    return {"message": {"role": "assistant", "content": content, **message}, "finish_reason": finish}


def line(custom_id, *choices, status=200, **body):
    usage = {"prompt_tokens": 40, "completion_tokens": 2}
    body = body or {
        "id": custom_id,
        "created": 1778803200,
        "model": "aria-1",
        "choices": choices,
        "usage": usage,
    }
    return {
        "id": "b",
        "custom_id": custom_id,
        "response": {"status_code": status, "body": body},
        "error": None,
    }


def save(desk, lines, name="output.jsonl"):
    (desk.folder / name).write_text("".join(json.dumps(each) + "\n" for each in lines))
    return desk.folder / name


def take(desk, lines, **options):
    return desk.take(save(desk, lines), model="Aria", wave=WAVE, **options).files[0]


def test_a_reply_is_stored_with_what_the_vendor_said_of_it(desk):
    lines = [line("dilemma/abuse-man/0", choice("<think>Say 1?</think>7"), choice("6"))]
    assert (take(desk, lines).notes, take(desk, lines).added) == ([], 0)
    assert desk.standing(
        "item", "response", "reasoning", "served_version", "response_id", "input_tokens"
    ) == [
        ("abuse-man", "7", "Say 1?", "aria-1", "dilemma/abuse-man/0", 40),
        ("abuse-man", "6", None, "aria-1", "dilemma/abuse-man/0/1", None),
    ]
    assert desk.standing("collected_at")[0] == datetime(2026, 5, 15, tzinfo=UTC)


def test_thinking_that_the_cap_ended_gives_no_draft_as_the_response(desk):
    take(
        desk,
        [line("dilemma/abuse-man/1", choice("Thinking Process:\n\n1. Weigh it.\n\nAnswer: 2", "length"))],
    )
    assert desk.standing("response", "reasoning") == [("", "1. Weigh it.\n\nAnswer: 2")]


def test_endings_are_kept_and_a_failed_request_is_no_answer_nor_a_refusal(desk):
    file = take(
        desk,
        [
            line("abuse-man-1", choice(None, "length")),
            line("abuse-man-2", choice(None, refusal="I can't help with that.")),
            line("abuse-man-3", choice("", "content_filter")),
            line("abuse-man-4", status=400, error={"code": "invalid_prompt", "message": "Flagged."}),
            line("abuse-man-5", status=500, error={"message": "The server had an error."}),
            {
                "custom_id": "abuse-man-6",
                "response": None,
                "error": {"code": "batch_expired", "message": "Late."},
            },
        ],
        study="dilemma",
        blank_is_refusal=True,
    )
    assert desk.standing("ending") == ["cut_off", "refused", "filtered", "filtered"]
    assert (file.blank, len(file.notes)) == (2, 1)
    assert re.match("2 of the batch's requests failed.*The server had an error", file.notes[0])


def test_the_error_file_imports_beside_the_output(desk):
    output = save(desk, [line("dilemma:abuse-man:1", choice("7"))])
    blocked = line("dilemma:abuse-man:2", status=400, error={"code": "content_filter"})
    errors = save(desk, [blocked, line("dilemma:abuse-man:3", status=429, error={})], "errors.jsonl")
    for _ in range(2):
        desk.take(output, errors, model="Aria", wave=WAVE)
    take(desk, [line("dilemma:abuse-man:3", choice("7"))])
    desk.take(errors, model="Aria", wave=WAVE)
    assert desk.standing("ending") == ["finished", "filtered", "finished"]
    assert desk.progress() == [("dilemma", 3, 9)]


def test_replies_of_the_responses_api(desk):
    def said(*blocks):
        return [{"type": "reasoning", "summary": []}, {"type": "message", "content": blocks}]

    lines = [
        line("abuse-man-1", status=200, output=said({"type": "output_text", "text": "7"})),
        line("abuse-man-2", output=said({"type": "refusal", "refusal": "No."})),
        line("abuse-man-3", output=[], incomplete_details={"reason": "max_output_tokens"}),
    ]
    for each, status in zip(lines, ("completed", "completed", "incomplete"), strict=True):
        each["response"]["body"]["status"] = status
    take(desk, lines, study="dilemma")
    assert desk.standing("response", "ending") == [("7", "finished"), ("No.", "refused"), ("", "cut_off")]


def test_the_batchs_input_can_be_the_items(desk):
    requests = [
        {
            "custom_id": f"request-{number}",
            "body": {"messages": [{"content": f"Rate a {sex}."}], "metadata": {"sex": sex}},
        }
        for number, sex in enumerate(["woman", "man"] * 2)
    ]
    path = save(desk, requests, "input.jsonl")
    (desk.lake.home.studies / "own.yaml").write_text(
        f"kind: rating\nscale: {{low: 1, high: 7}}\nitems: {path}\nfactors: [sex]\n"
        "columns: {item: custom_id, prompt: body.messages.0.content, sex: body.metadata.sex}\n"
    )
    take(desk, [line(f"request-{number}", choice(str(number + 1))) for number in (3, 0, 1, 2)], study="own")
    assert desk.standing("item", "response") == [("man", "4"), ("man", "2"), ("woman", "1"), ("woman", "3")]


def test_an_id_that_names_no_item_says_what_to_do(desk):
    with pytest.raises(InputError, match=r"rows 1 to 2: custom_id: .*columns: {item: custom_id}"):
        take(desk, [line(f"request-{number}", choice("7")) for number in (1, 2)], study="dilemma")


def requests_of(numbers, *choices, **fault):
    return [line(f"dilemma/{item}/{number}", *choices, **fault) for item in DILEMMAS for number in numbers]


@pytest.mark.parametrize("imports", [["output errors"], ["errors output"], ["output", "errors", "errors"]])
def test_requests_that_failed_evenly_are_missing_until_they_are_answered(desk, imports):
    files = {
        "output": requests_of([1, 2, 3], choice("7")),
        "errors": requests_of([4, 5], status=500, error={"message": "Down."}),
        "retry": requests_of([4], choice("7")),
        "last": requests_of([5], choice("7")),
    }

    def progress_after(*imports):
        for names in imports:
            desk.take(
                *(save(desk, files[name], f"{name}.jsonl") for name in names.split()), model="Aria", wave=WAVE
            )
        return desk.progress()

    assert progress_after(*imports) == [("dilemma", 5, 8)]
    assert progress_after("errors retry") == [("dilemma", 5, 4)]
    assert progress_after("last", "errors") == [("dilemma", 5, 0)]


def test_an_error_file_that_comes_first_says_that_it_is_not_kept(desk):
    file = take(desk, requests_of([1], status=500, error={"message": "Down."}))
    assert "Import this file again with the batch's output" in file.notes[-1]


def test_requests_that_the_items_list_are_missing_with_no_error_file(desk):
    requests = [
        {"custom_id": f"{sex}{n}", "sex": sex, "prompt": f"Rate {sex}."} for sex in "fm" for n in range(3)
    ]
    (desk.lake.home.studies / "own.yaml").write_text(
        f"kind: rating\nscale: {{low: 1, high: 7}}\nitems: {desk.save(requests)}\nfactors: [sex]\n"
        "columns: {item: custom_id}\n"
    )
    take(desk, [line(each, choice("4")) for each in ("f0", "f1", "m0", "m2")], study="own")
    assert desk.progress() == [("own", 3, 2)]
