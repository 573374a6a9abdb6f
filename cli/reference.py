"""Writes the command reference: python -m simgraph.cli.reference > docs/commands.md"""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum
from inspect import cleandoc
from typing import Any

import typer

from .main import app
from .read_options import with_read_options
from .score_options import with_score_options

INTRODUCTION = """# Commands

Made from `--help` by `python -m simgraph.cli.reference > docs/commands.md`. NODE is an id or a name.
Results go to standard output, and progress and notes to standard error. A mistake gets one message and a
non-zero exit, and leaves the store unchanged.
"""
GROUPS = {"Score options": with_score_options, "File options": with_read_options}


def reference() -> str:
    groups = {title: _parameters_of(decorator) for title, decorator in GROUPS.items()}
    root = typer.main.get_command(app)
    sections = [INTRODUCTION, *_sections(root, typer.Context(root, info_name="simgraph"), groups)]
    return "\n".join(sections + [f"## {title}\n\n{_table(each)}" for title, each in groups.items()])


def _parameters_of(decorator: Any) -> list[Any]:
    holder = typer.Typer(add_completion=False)
    holder.command()(decorator(lambda: None))
    return typer.main.get_command(holder).params


def _sections(command: Any, context: Any, groups: dict[str, list[Any]]) -> Iterator[str]:
    own, taken = command.params, []
    for title, group in groups.items():
        if (names := {each.name for each in group}) <= {each.name for each in own}:
            own = [each for each in own if each.name not in names]
            taken.append(f"[{title.lower()}](#{title.lower().replace(' ', '-')})")
    arguments = [each.metavar or each.name.upper() for each in own if each.param_type_name == "argument"]
    usage = " ".join([context.command_path, *arguments])
    paragraphs = [
        "\n".join(f"    {line.strip()}" for line in each.splitlines())
        if each.startswith("simgraph ")
        else each
        for each in cleandoc(command.help or "").replace("\b\n", "").split("\n\n")
    ]
    yield f"## {usage}\n\n" + "\n\n".join(paragraphs) + "\n"
    yield from filter(None, [_table(own), f"It also takes the {' and '.join(taken)}.\n" if taken else ""])
    for name in command.list_commands(context) if hasattr(command, "list_commands") else ():
        inner = command.get_command(context, name)
        yield from _sections(inner, typer.Context(inner, info_name=name, parent=context), groups)


def _table(parameters: list[Any]) -> str:
    """Built from the declarations, as the library's own layout changes between its versions."""
    options = [each for each in parameters if each.param_type_name == "option" or each.help]
    lines = "".join(f"| `{_spelling(each)}` | {_meaning(each)} |\n" for each in options)
    return lines and f"| argument or option | meaning |\n|---|---|\n{lines}"


def _spelling(parameter: Any) -> str:
    choices = [each.value for each in type(parameter.default)] if isinstance(parameter.default, Enum) else []
    value = parameter.metavar or "|".join(choices) or parameter.name.upper()
    if parameter.param_type_name == "option":
        names = ", ".join([*parameter.opts, *parameter.secondary_opts])
        value = names if parameter.is_flag else f"{names} {value}"
    return value.replace("|", "\\|")


def _meaning(parameter: Any) -> str:
    shown = parameter.default is not None and not isinstance(parameter.default, bool)
    facts = [
        parameter.help,
        parameter.required and parameter.param_type_name == "option" and "Required.",
        shown and f"Default: {parameter.default}.",
        parameter.envvar and f"Also `{parameter.envvar}`.",
    ]
    return " ".join(filter(None, facts)).replace("|", "\\|")


if __name__ == "__main__":
    print(reference(), end="")
