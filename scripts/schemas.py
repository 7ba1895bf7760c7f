"""Write the JSON Schemas in `docs/schemas/` from the Pydantic models."""

from pathlib import Path

from biaswatch.platform.base.durable import write_atomically
from biaswatch.platform.schemas import schema_files

FOLDER = Path(__file__).parents[1] / "docs" / "schemas"

if __name__ == "__main__":
    for name, content in schema_files().items():
        write_atomically(FOLDER / name, content)
