"""The options that settle doubts about a file, declared once for every command that reads one."""

from __future__ import annotations

from typing import Annotated, Any

import typer

from .option_groups import option_group


@option_group("options")
def with_read_options(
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
) -> Any:
    """None where the user set none, which spares most runs of `similar` the import."""
    if not (given := {name: value for name, value in locals().items() if value is not None}):
        return None
    from ..loaders.tables import ReadOptions

    return ReadOptions(**given)
