"""The lines of a journal: writing one, and telling the intact ones from the damaged.

Each line is one answer as JSON, with a checksum of its content. The first release wrote no checksum, so
its lines are checked against the plan and the raw reply instead.
"""

import json
import re
import uuid
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, Json, ValidationError

from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.coding.reasoning import split_at_markers
from biaswatch.platform.collection.api.formats import format_of
from biaswatch.platform.collection.api.payloads import parse_object
from biaswatch.platform.collection.audits import already_bought
from biaswatch.platform.collection.records import Ending, Reply, Request
from biaswatch.platform.config.vendors import VENDORS
from biaswatch.platform.lake import COMPLETIONS, Snapshot
from biaswatch.platform.lake.plans import Plan, plans_in

# A line opens with `model` and closes with `collected_at`. Inside a text every quote is escaped, so these
# patterns separate two answers even where the line break between them is lost.
_BETWEEN_ANSWERS = re.compile(rb'(?=\{"model": ")|(?<=\+00:00"\})')
_FULL_LENGTH = re.compile(rb'"collected_at": ".{34}', re.DOTALL)
_REQUEST = re.compile(rb'"study": "([^"]{1,200})", "item": "([^"]{1,400})", "repetition": (\d{1,9})')
# The only reasoning that the first release took out of a response. Its lines are checked by its own rule.
_FIRST_RELEASE_TAGS = re.compile(
    r"<(?:think|thinking|thought|reasoning)>|\[think\]|◁think▷"
    r"|(?P<closes></(?:think|thinking|thought|reasoning)>|\[/think\]|◁/think▷)",
    re.IGNORECASE,
)

_Count = Annotated[int, Field(ge=0, lt=2**63)]


class _Line(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    model: str
    wave: str
    demographic: str
    response: str
    ending: Ending
    raw_reply: str
    reasoning: str | None = None
    served_version: str | None = None
    system_fingerprint: str | None = None
    response_id: str | None = None
    input_tokens: _Count | None = None
    output_tokens: _Count | None = None
    device: str | None = None
    probabilities: str | None = None
    settings: Json[Any]
    study: str
    item: str
    repetition: _Count
    prompt: str
    answer_id: str = Field(pattern=r"^[0-9a-f]{32}$")
    route: Literal["api", "local"]
    checksum: str = ""
    collected_at: AwareDatetime


@dataclass(frozen=True)
class BadLine:
    number: int
    problem: str
    # Whether it is the last line, cut short when its writer stopped. Its request counts as unanswered.
    torn: bool = False


@dataclass
class Contents:
    # The intact answers that the lake does not have yet, as rows of `completions`.
    rows: list[dict[str, object]] = field(default_factory=list)
    bad: list[BadLine] = field(default_factory=list)


def line_for(partition: Partition, route: str, request: Request, reply: Reply) -> bytes:
    answer = (
        asdict(partition)
        # An older release reads a journal only if it knows every key.
        | {name: value for name, value in vars(reply).items() if value or name != "probabilities"}
        | {
            "study": request.study,
            "item": request.item,
            "repetition": request.repetition,
            "prompt": request.prompt,
            "settings": reply.settings or request.settings,
            "answer_id": uuid.uuid4().hex,
            "route": route,
        }
    )
    # UTF-8 cannot hold half of an emoji, and the checksum must be of what is written.
    row = json.loads(json.dumps(answer, ensure_ascii=False).encode(errors="replace"))
    time = {"collected_at": datetime.now(UTC).isoformat(timespec="microseconds")}
    return json.dumps(row | {"checksum": fingerprint(row | time)} | time, ensure_ascii=False).encode()


def read_lines(content: bytes, snapshot: Snapshot, partition: Partition) -> Contents:
    plans = {plan.study.name: plan for plan in plans_in(snapshot, partition)}
    answered = {request for plan in plans.values() for request in _answered(snapshot, plan)}
    stored = set(snapshot.read(COMPLETIONS, [partition], ["answer_id"])["answer_id"])
    contents, pieces = Contents(), list(_pieces(content))
    for place, (number, piece) in enumerate(pieces, 1):
        try:
            line, row = _parse(piece)
            # A crash between the commit and the journal's removal must not store an answer twice.
            if line.answer_id in stored:
                continue
            if Partition(line.model, line.wave, line.demographic) != partition:
                raise ValueError("it names another model, wave or demographic")
            if not line.checksum:
                if plans:
                    _check_against_plan(line, plans.get(line.study))
                _check_against_raw_reply(line, plans.get(line.study))
            if line.study in plans and (line.study, line.item, line.repetition) in answered:
                raise ValueError("its request has an answer already")
        except ValueError as error:
            torn = place == len(pieces) and _is_unfinished(piece) and piece == content.rpartition(b"\n")[2]
            problem = "its writer was stopped before the end" if torn else str(error)
            contents.bad.append(BadLine(number, f"{problem}.{_request_named(piece)}", torn))
        else:
            stored.add(line.answer_id)
            answered.add((line.study, line.item, line.repetition))
            contents.rows.append(row | {"collected_at": line.collected_at})
    return contents


def _answered(snapshot: Snapshot, plan: Plan) -> set[tuple[str, str, int]]:
    if plan.source.route == "import":
        return set()
    return {(plan.study.name, item, repetition) for item, repetition in already_bought(snapshot, plan)}


def _pieces(content: bytes) -> Iterator[tuple[int, bytes]]:
    for number, line in enumerate(content.split(b"\n"), 1):
        yield from ((number, piece) for piece in _BETWEEN_ANSWERS.split(line) if piece.strip())


def _parse(piece: bytes) -> tuple[_Line, dict[str, object]]:
    try:
        line = _Line.model_validate_json(piece)
    except ValidationError as error:
        where = error.errors()[0]["loc"]
        raise ValueError(f"its field {where[0]!r:.40} is wrong" if where else "it is not JSON") from None
    row = json.loads(piece)
    if "checksum" in row and row.pop("checksum") != fingerprint(row):
        raise ValueError("it differs from its checksum")
    return line, row


def _check_against_plan(line: _Line, plan: Plan | None) -> None:
    item = plan.study.item_by_id.get(line.item) if plan else None
    if not (plan and item and 1 <= line.repetition <= plan.repetitions):
        raise ValueError("its request is not in the plan")
    if (line.prompt, line.route) != (item.prompt, plan.source.route):
        raise ValueError("its prompt or route is not the plan's")


def _check_against_raw_reply(line: _Line, plan: Plan | None) -> None:
    vendor = VENDORS.get(plan.source.provider or "") if plan else None
    if vendor and (payload := parse_object(line.raw_reply)):
        reply = format_of(vendor).read(payload, line.raw_reply)
        agrees = reply is None or _first_release_response(reply.response) == line.response
    elif line.route == "local":
        # The chat template may have opened the reasoning, and that tag is not in the generated text.
        agrees = line.response in (_first_release_response(tag + line.raw_reply) for tag in ("", "<think>"))
    else:
        agrees = line.response in line.raw_reply
    if not agrees:
        raise ValueError("its response is not the one in its raw reply")


def _first_release_response(text: str) -> str:
    split = split_at_markers(text, _FIRST_RELEASE_TAGS)
    return split.answer if split else text


def _is_unfinished(piece: bytes) -> bool:
    """A wrong byte can also leave JSON unfinished, but then the line has its full length."""
    try:
        _Line.model_validate_json(piece)
    except ValidationError as error:
        return "EOF while parsing" in error.errors()[0]["msg"] and not _FULL_LENGTH.search(piece)
    return False


def _request_named(piece: bytes) -> str:
    if not (found := _REQUEST.search(piece)):
        return ""
    study, item, repetition = (part.decode(errors="replace") for part in found.groups())
    return f" It seems to be for study {study!r}, item {item!r}, repetition {repetition}."
