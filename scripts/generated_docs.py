"""Write the files in `docs/` that are generated from the code, or from another page."""

from pathlib import Path

from biaswatch.platform.schemas import schema_files
from scripts.command_reference import command_reference
from scripts.data_dictionary import data_dictionary
from scripts.example_notebook import example_notebook

DOCS = Path(__file__).parents[1] / "docs"


def generated_docs() -> dict[str, str]:
    return {
        "reference/commands.md": command_reference(),
        "reference/tables.md": data_dictionary(),
        "guides/notebook.ipynb": example_notebook((DOCS / "guides/notebook.md").read_text("utf-8")),
        **{f"schemas/{name}": content.decode() for name, content in schema_files().items()},
    }


if __name__ == "__main__":
    for name, text in generated_docs().items():
        (DOCS / name).write_text(text, "utf-8")
