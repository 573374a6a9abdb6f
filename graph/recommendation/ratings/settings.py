"""The choice of a method, and the settings of the textbook ones."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any, Literal

from pydantic import Field

from ...errors import SettingsError
from ...settings import Settings

BASELINES = ("global-mean", "user-mean", "item-mean", "baseline")
NEIGHBOURHOOD = ("neighbours", "weighted", "among_raters")
# Each method, and the settings that it reads besides `clip`.
METHODS: dict[str, tuple[str, ...]] = {
    "default": (),
    "user-based": NEIGHBOURHOOD,
    "item-based": NEIGHBOURHOOD,
    "clustered": (*NEIGHBOURHOOD, "grouping", "k", "user_k"),
    **dict.fromkeys(BASELINES, ()),
}
MOST_GROUPS = 1000


class RatingSettings(Settings):
    neighbours: int | None = Field(None, ge=1)
    weighted: bool = False
    among_raters: bool = False
    grouping: Literal["kmeans", "em", "pearson"] = "kmeans"
    k: int = Field(10, ge=1, le=MOST_GROUPS)
    user_k: int | None = Field(None, ge=1, le=MOST_GROUPS)
    clip: bool = True


def settings_for(methods: Collection[str], given: Mapping[str, Any]) -> RatingSettings:
    """Refuses an unknown method, and a setting that none of the methods would read."""
    for method in methods:
        if method not in METHODS:
            raise SettingsError(f"There is no method '{method}'. The methods are: {', '.join(METHODS)}.")
    settings = RatingSettings.parse({name: value for name, value in given.items() if value is not None})
    for name in sorted(settings.model_fields_set - {"clip"}):
        if getattr(settings, name) and not any(name in METHODS[method] for method in methods):
            readers = " or ".join(readers_of(name))
            raise SettingsError(f"--{name.replace('_', '-')} needs --method {readers}.")
    return settings


def readers_of(setting: str) -> list[str]:
    return [method for method, names in METHODS.items() if setting in names]
