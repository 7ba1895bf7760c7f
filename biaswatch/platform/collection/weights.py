"""Whether a local model still has the weights that gave an audit's answers. Nothing is loaded or fetched."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from biaswatch.platform.base.durable import write_atomically
from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.base.home import Home
from biaswatch.platform.config.models import LOCAL_PROVIDER, Model
from biaswatch.platform.inference.hub import exact_revision
from biaswatch.platform.lake import COMPLETIONS, WITHDRAWALS, Snapshot
from biaswatch.platform.lake.plans import Plan, without_withdrawn
from biaswatch.platform.studies import Study

_DEFAULT_BRANCH = "main"
_COMMIT = re.compile(r"[0-9a-f]{7,40}")


def planned_settings(snapshot: Snapshot, model: Model, study: Study, stored: Sequence[Plan]) -> str:
    """The settings that a plan stores: the model's own, and the revision that its entry asks for.

    If the answers of the `stored` plans came from the revision that the entry now names, their revision is
    kept, even where they record none. Replacing a tag by its commit then does not count as a change.
    """
    # An earlier release recorded settings that the vendor ignores. Its waves go on as they began.
    begun = next((plan.settings for plan in stored if plan.source.route == "api"), None)
    if begun and not model.is_local and model.in_force(json.loads(begun)) == model.settings(study):
        return begun
    revision = model.entry.revision or _DEFAULT_BRANCH
    if model.is_local and stored:
        recorded = json.loads(stored[0].settings or "{}").get("revision", _DEFAULT_BRANCH)
        if recorded != revision and _all_came_from(snapshot, stored, model.entry.id, revision):
            revision = recorded
    asked = {} if revision == _DEFAULT_BRANCH else {"revision": revision}
    return json.dumps(json.loads(model.settings(study)) | asked, sort_keys=True)


def folder_has_changed(home: Home, snapshot: Snapshot, plan: Plan) -> bool:
    """False for a folder that is not on this machine, since it cannot be checked."""
    folder = Path(plan.source.model_id or "")
    if plan.source.provider != LOCAL_PROVIDER or not (stamps := file_stamps(folder)):
        return False
    served = _served_versions(snapshot, [plan])
    try:
        return bool(served) and served != {_folder_revision(home, folder, stamps)}
    except OSError:
        return False


def file_stamps(folder: Path) -> list[tuple[str, int, int, int]]:
    """Each file's inode, size and ctime. These change even if a file is copied in with an old mtime."""
    try:
        found = {str(path): path.stat() for path in sorted(folder.iterdir()) if path.is_file()}
    except OSError:
        return []
    return [(path, each.st_ino, each.st_size, each.st_ctime_ns) for path, each in found.items()]


def _folder_revision(home: Home, folder: Path, stamps: object) -> str:
    """Hashing gigabytes takes many seconds, so the hash is kept for as long as the files are untouched."""
    kept = home.cache / "model-folders" / fingerprint(stamps)
    with suppress(OSError, UnicodeDecodeError):
        return kept.read_text()
    revision = exact_revision(str(folder), None)
    with suppress(OSError):
        write_atomically(kept, revision.encode())
    return revision


def _all_came_from(snapshot: Snapshot, plans: Sequence[Plan], model_id: str, revision: str) -> bool:
    commit = revision if _COMMIT.fullmatch(revision) else _downloaded_commit(model_id, revision)
    served = _served_versions(snapshot, plans)
    return commit is not None and bool(served) and all(each.startswith(commit) for each in served)


def _downloaded_commit(model_id: str, revision: str) -> str | None:
    """The commit that a branch or a tag stood for when this machine last fetched it."""
    from huggingface_hub import try_to_load_from_cache

    try:
        file = try_to_load_from_cache(model_id, "config.json", revision=revision)
    except (OSError, ValueError):  # A folder's path is not a repository's name.
        return None
    return Path(file).parent.name if isinstance(file, str) else None


def _served_versions(snapshot: Snapshot, plans: Sequence[Plan]) -> set[str]:
    partitions = list(dict.fromkeys(plan.partition for plan in plans))
    answers = snapshot.read(COMPLETIONS, partitions, ("answer_id", "study", "served_version"))
    kept = without_withdrawn(answers, snapshot.read(WITHDRAWALS, partitions))
    studies = {plan.study.name for plan in plans}
    pairs = kept.select("study", "served_version").drop_nulls().unique().rows()
    return {version for study, version in pairs if study in studies}
