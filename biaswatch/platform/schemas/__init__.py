"""JSON Schemas of the files that users write, with which an editor completes and checks their keys."""

from biaswatch.platform.schemas.files import CONFIG_SCHEMA, STUDY_SCHEMA, is_generated, schema_files

__all__ = ["CONFIG_SCHEMA", "STUDY_SCHEMA", "is_generated", "schema_files"]
