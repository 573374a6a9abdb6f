"""The `simgraph` command. A module per command; each is imported only when it is needed."""

from __future__ import annotations

import gc
import os
import signal
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from ..graph.errors import SimgraphError
from .options import Session
from .terminal import showing_progress, tell

COMMANDS = (
    *("demo", "load", "info", "remove", "score", "similar", "explain", "tune", "cluster", "name"),
    *("recommend", "predict", "rate", "evaluate", "query", "export", "copy", "report", "browse"),
)
THREAD_VARIABLES = ("SIMGRAPH_THREADS", "POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS")


class Commands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            return None
        command = typer.main.get_command(import_module(f".{cmd_name}", __package__).app)
        command.name = cmd_name
        return command

    def invoke(self, ctx: Any) -> Any:
        try:
            with showing_progress():
                return super().invoke(ctx)
        except SimgraphError as error:
            tell(f"Error: {error}")
        except BrokenPipeError:
            raise
        except OSError as error:
            tell(f"Error: {error.filename}: {error.strerror}." if error.filename else f"Error: {error}")
        except MemoryError:
            tell("Error: there is not enough memory for this job.")
        raise typer.Exit(1)


app = typer.Typer(
    cls=Commands,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"simgraph {version('simgraph')}")
        raise typer.Exit


@app.callback()
def simgraph(
    ctx: typer.Context,
    store: Annotated[
        str | None,
        typer.Option(envvar="SIMGRAPH_STORE", help="A folder (default .simgraph) or a bolt:// address."),
    ] = None,
    key: Annotated[
        str | None,
        typer.Option(
            envvar="SIMGRAPH_KEY", help="The property that identifies nodes in your own Neo4j graph."
        ),
    ] = None,
    threads: Annotated[int | None, typer.Option(min=1, help="Threads to use (default: every core).")] = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """What is like this, why, which groups form, and what to offer next.

    Start with: simgraph demo
    """
    if threads is not None:
        os.environ.update(dict.fromkeys(THREAD_VARIABLES, str(threads)))
    if signal.getsignal(signal.SIGINT) == signal.SIG_DFL:
        # Importing polars installs a handler that would swallow Ctrl-C.
        import_module("polars")
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    ctx.obj = Session(store, key)
    ctx.call_on_close(ctx.obj.close)


def main() -> None:
    # Stores survive a kill at any moment, so Ctrl-C need not wait for compiled code to return.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.stdout.reconfigure(encoding="utf-8")  # pyright: ignore[reportAttributeAccessIssue]
    # The libraries make millions of lasting objects, which are not worth searching for garbage.
    gc.set_threshold(100_000)
    try:
        app()
    finally:
        gc.freeze()
