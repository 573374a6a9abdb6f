"""What commands share: the store that the user chose, and options that several of them take."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Annotated

import typer

from ..graph.errors import SettingsError
from ..graph.stores.base import Store, open_store


@dataclass
class Session:
    location: str | None
    key: str | None

    @cached_property
    def store(self) -> Store:
        return open_store(self.location, self.key)

    def close(self) -> None:
        if "store" in vars(self):
            self.store.close()


def store_of(ctx: typer.Context) -> Store:
    return ctx.obj.store


def new_app(help: str | None = None) -> typer.Typer:
    """The `app` of a command's module. With `help`, it is a group of subcommands."""
    return typer.Typer(
        help=help, no_args_is_help=help is not None, add_completion=False, rich_markup_mode=None
    )


def assignments(texts: list[str] | None, option: str) -> dict[str, str]:
    """Reads a repeated `--option NAME=VALUE`."""
    parts = [text.partition("=") for text in texts or ()]
    for name, equals, _ in parts:
        if not name or not equals:
            raise SettingsError(f"{option} takes NAME=VALUE, not '{name}'.")
    return {name: value for name, _, value in parts}


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


FormatOption = Annotated[Format, typer.Option("--format", help="How to print the rows.")]
LabelArgument = Annotated[str, typer.Argument(metavar="LABEL", help="A node label, such as Subject.")]
LabelOption = Annotated[
    str | None, typer.Option(help="The node's label, where two labels share its id or name.")
]
TopKOption = Annotated[int | None, typer.Option("--top-k", min=1, help="Rows per node (default 10).")]
PairsOption = Annotated[Path, typer.Option(metavar="FILE", help="Two ids to a row, of nodes that are alike.")]
SchedulerOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on the Dask cluster with this scheduler.")
]
