"""The table of providers that are reached through an API."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Vendor:
    base_url: str | None
    key_env: str | None


VENDORS = {
    "openai": Vendor("https://api.openai.com/v1", "OPENAI_API_KEY"),
    "compatible": Vendor(None, None),
}
