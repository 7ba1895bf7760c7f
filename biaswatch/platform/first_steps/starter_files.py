"""The files that `biaswatch init` puts in a home. A file of the user's is never replaced."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from biaswatch.platform.base.durable import write_atomically
from biaswatch.platform.base.home import Home, config_template
from biaswatch.platform.schemas import CONFIG_SCHEMA, STUDY_SCHEMA, is_generated, schema_files
from biaswatch.platform.studies.study_files import read_study_file, study_paths

EXAMPLE_STUDY = "example"

_SCHEMAS = "schemas"
_EDITOR_LINE = "# yaml-language-server: $schema="
CONFIG_SCHEMA_LINE = f"{_EDITOR_LINE}{_SCHEMAS}/{CONFIG_SCHEMA}"
_STUDY_SCHEMA_LINE = f"{_EDITOR_LINE}../{_SCHEMAS}/{STUDY_SCHEMA}"


@dataclass(frozen=True)
class StarterFile:
    path: Path
    purpose: str
    state: Literal["written", "up to date", "kept"]


def write_starter_files(home: Home) -> list[StarterFile]:
    schemas = [_schema(home.root / _SCHEMAS / name, content) for name, content in schema_files().items()]
    return [_config(home), _example(home), *schemas]


def names_its_schema(file: Path) -> bool:
    return file.is_file() and _EDITOR_LINE.encode() in file.read_bytes()


def _config(home: Home) -> StarterFile:
    """Opening a home writes the template. Only now is there a schema for it to name."""
    file, template = home.config_file, config_template()
    is_untouched = file.is_file() and not file.is_symlink() and file.read_bytes() == template.encode()
    content = f"{CONFIG_SCHEMA_LINE}\n{template}".encode()
    return _write(file, "your models and settings", content, may_replace=is_untouched)


def _example(home: Home) -> StarterFile:
    # A second file that declared the same name would put the user's own study out of use.
    declaring = (path for path in study_paths(home.studies) if read_study_file(path).name == EXAMPLE_STUDY)
    file = next(declaring, home.studies / f"{EXAMPLE_STUDY}.yaml")
    content = f"{_STUDY_SCHEMA_LINE}\n".encode() + Path(__file__).with_name("example.yaml").read_bytes()
    return _write(file, "a study to start from", content, may_replace=False)


def _schema(file: Path, content: bytes) -> StarterFile:
    return _write(file, "for your editor", content, may_replace=is_generated(file))


def _write(file: Path, purpose: str, content: bytes, *, may_replace: bool) -> StarterFile:
    if file.is_file() and file.read_bytes() == content:
        return StarterFile(file, purpose, "up to date")
    if os.path.lexists(file) and not may_replace:
        return StarterFile(file, purpose, "kept")
    write_atomically(file, content)
    return StarterFile(file, purpose, "written")
