"""The options that settle doubts about a file, declared once for every command that reads one."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer


def _declared(
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="The file's encoding, such as windows-1250.")
    ] = None,
    delimiter: Annotated[
        str | None, typer.Option(metavar="CHARACTER", help="What separates cells, or tab.")
    ] = None,
    header: Annotated[
        bool | None, typer.Option("--header/--no-header", help="Whether the first row holds names.")
    ] = None,
    decimal: Annotated[str | None, typer.Option(metavar=".|,", help="The decimal mark.")] = None,
    date_format: Annotated[
        str | None, typer.Option(metavar="FORMAT", help="How dates are written, such as %d/%m/%Y.")
    ] = None,
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="The sheet of a workbook.")] = None,
) -> None: ...


def with_read_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the options above. Its `options` parameter receives them as `ReadOptions`."""
    own = inspect.signature(command, eval_str=True).parameters
    added = inspect.signature(_declared, eval_str=True).parameters

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        from ..loaders.tables import ReadOptions

        options = ReadOptions(**{name: arguments.pop(name) for name in added})
        command(**arguments, options=options)

    parameters = [each for name, each in {**own, **added}.items() if name != "options"]
    run.__signature__ = inspect.Signature([each.replace(kind=each.KEYWORD_ONLY) for each in parameters])  # pyright: ignore[reportAttributeAccessIssue]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run
