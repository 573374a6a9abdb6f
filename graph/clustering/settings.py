"""How a label is clustered."""

from __future__ import annotations

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from ..settings import Settings
from .distances import Distance

Method = Literal["average", "leiden", "kmeans", "em"]
MOST_CENTRES = 2_000


class ClusterSettings(Settings):
    method: Method
    threshold: float | None = Field(default=None, ge=0)
    k: int | None = Field(default=None, ge=1)
    max_size: int | None = Field(default=None, ge=1)
    distance: Distance | None = None

    @classmethod
    def choose(cls, method: str | None = None, **options: Any) -> Self:
        """Without a method: average linkage where an option belongs to it, else Leiden."""
        given = {name: value for name, value in options.items() if value is not None}
        return cls.parse({"method": method or ("average" if set(given) - {"k"} else "leiden"), **given})

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
        if [self.threshold, self.k, self.max_size].count(None) < 2:
            raise ValueError("give only one of --threshold, --k and --max-size")
        if self.method != "average" and (self.threshold, self.max_size, self.distance) != (None, None, None):
            raise ValueError(f"--threshold, --max-size and --distance are for average, not {self.method}")
        if self.method in ("kmeans", "em") and (self.k or 0) > MOST_CENTRES:
            raise ValueError(f"{self.method} makes at most {MOST_CENTRES:,} groups; use leiden or average")
        return self
