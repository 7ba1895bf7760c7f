"""The text of `docs/reference/commands.md`, from the commands' own help."""

import re

import typer

from biaswatch.cli.app import app

_OPENING = """\
# Commands

This page lists every command and its options. `biaswatch COMMAND --help` prints the same text. For example:

```console
$ biaswatch verify --help
Usage: biaswatch verify [OPTIONS]

  Check every stored file against its hash, and that the results can be
  rebuilt from the answers.
```

Every command takes `--home FOLDER`, the [home](glossary.md#home) in which biaswatch keeps all that it stores.
By default that is the variable `BIASWATCH_HOME`, or else `./biaswatch-home`. `biaswatch --version` prints the
version. [Audits and waves](audits.md) explains the exit statuses. `make docs` writes this page from the code.
"""


def command_reference() -> str:
    parts = [_OPENING]
    for name, command in typer.main.get_command(app).commands.items():
        own = [each for each in command.params if each.name != "home" and not each.hidden]
        arguments = [_name(each) for each in own if each.param_type_name == "argument"]
        parts.append(f"## biaswatch {name}\n\n{_as_markdown(command.help)}\n")
        parts.append(f"```text\n{' '.join(['biaswatch', name, *arguments, '[OPTIONS]'])}\n```\n")
        if rows := [_row(each, typer.Context(command)) for each in own]:
            parts.append(
                "\n".join(["| Argument or option | Meaning | Default |", "|---|---|---|", *rows, ""])
            )
    return "\n".join(parts)


def _name(parameter: typer.core.TyperArgument) -> str:
    return parameter.metavar or str(parameter.name).upper()


def _row(parameter: typer.core.TyperOption, context: typer.Context) -> str:
    written = _name(parameter)
    if parameter.param_type_name == "option":
        # The help gives a value by its type, as in `<list[str]>`, or else by its choices.
        written = re.sub(r"<[^|]*>", written, parameter.get_help_record(context)[0])
    default = parameter.show_default if isinstance(parameter.show_default, str) else parameter.default
    cells = (
        f"`{written}`",
        _as_markdown(parameter.help),
        "required" if parameter.required else default or "",
    )
    return "| " + " | ".join(str(cell).replace("|", "\\|") for cell in cells) + " |"


def _as_markdown(text: str) -> str:
    """Flags and addresses are set as code, so that no dash is merged and no example becomes a link."""
    return re.sub(
        r"`[^`]*`|(--[a-z-]+|http\S*[^\s.])", lambda each: f"`{each[1]}`" if each[1] else each[0], text
    )
