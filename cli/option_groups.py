"""Lets several commands take a group of options that is declared once."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any

Command = Callable[..., None]


def option_group(parameter: str) -> Callable[[Callable[..., Any]], Callable[[Command], Command]]:
    """Turns a function of options into a decorator. The command's `parameter` receives what it returns."""

    def declare(gather: Callable[..., Any]) -> Callable[[Command], Command]:
        added = inspect.signature(gather, eval_str=True).parameters

        def decorate(command: Command) -> Command:
            @functools.wraps(command)
            def run(**arguments: Any) -> None:
                gathered = gather(**{name: arguments.pop(name) for name in added})
                command(**arguments, **{parameter: gathered})

            own = inspect.signature(command, eval_str=True).parameters
            shown = [each for name, each in {**own, **added}.items() if name != parameter]
            run.__signature__ = inspect.Signature([each.replace(kind=each.KEYWORD_ONLY) for each in shown])  # pyright: ignore[reportAttributeAccessIssue]
            run.__annotations__ = {each.name: each.annotation for each in shown}
            return run

        return decorate

    return declare
