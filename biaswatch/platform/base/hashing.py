"""Fingerprints and seeds that are the same in every process."""

import hashlib
import json


def fingerprint(*parts: object) -> str:
    """Sixteen hex digits that change when any of the JSON-serialisable parts does."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def seed_from(*parts: object) -> int:
    """A seed below 2**63, which numpy and torch both accept."""
    return int(fingerprint(*parts), 16) >> 1
