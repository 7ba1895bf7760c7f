"""Looking up a variable, such as a key: in the environment, then in `./.env`, then in the home's `.env`."""

import os
from pathlib import Path

from dotenv import dotenv_values

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.home import Home

ENV_FILE = Path(".env")


def find_variable(name: str, home: Home) -> str | None:
    """The first value that is not blank, without the spaces around it. The environment is not changed."""
    if value := os.environ.get(name, "").strip():
        return value
    for file in (ENV_FILE, home.root / ENV_FILE):
        if value := read_env_file(file).get(name, ""):
            return value
    return None


def where_to_set(home: Home) -> str:
    """The advice that ends a message about a missing variable."""
    return f"Set it in the environment, or in a .env file here or in {home.root}."


def read_env_file(file: Path) -> dict[str, str]:
    """The file's variables that are not blank. A missing file has none."""
    try:
        # A key may hold a `$`, so nothing is interpolated.
        values = dotenv_values(file, encoding="utf-8-sig", interpolate=False)
    except OSError as error:
        raise InputError(f"{file.resolve()} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{file.resolve()} is not UTF-8 text. Save it as UTF-8.") from None
    return {name: value.strip() for name, value in values.items() if value and value.strip()}
