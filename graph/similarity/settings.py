"""What a score is made of. Presets and `--config` files are these settings as TOML."""

from __future__ import annotations

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from ..settings import Settings

Measure = Literal["cosine", "jaccard", "overlap", "dice", "adamic-adar", "pearson"]
Names = Annotated[tuple[str, ...], Field(min_length=1)]
Path = Annotated[tuple[str, ...], Field(min_length=1, max_length=2)]


class FacetBase(Settings):
    # A negative weight makes the facet a penalty; 0 switches it off.
    weight: float = 1.0


class Neighbours(FacetBase):
    """Shared neighbours along a path. A step is `TYPE>` (outgoing), `<TYPE` (incoming) or `TYPE` (both).

    `A|B` follows either type and `*` any.
    """

    kind: Literal["neighbours"] = "neighbours"
    path: Path = ("*",)
    measure: Measure = "cosine"
    weighted: bool = True
    rarity: bool = True
    # Counts a node as its own neighbour, where edges join nodes of one label.
    include_self: bool = False
    # Follows only edges that have this property, and counts a neighbour as shared where its values agree.
    matching: str | None = None


class Text(FacetBase):
    """Shared words. In `properties`, `a|b` reads `a`, or `b` for a node without it."""

    kind: Literal["text"] = "text"
    properties: Names
    measure: Literal["cosine", "jaccard"] = "cosine"
    tokens: Literal["auto", "cut", "prefix", "stem", "words", "characters"] = "auto"
    # Compares the leading words of all the nodes that share this property's value,
    pooled_by: str | None = None
    # or of the nodes of the same label along this path, in place of a node's own.
    pooled_along: Path | None = None
    # Compares texts by this many latent topics, so that related words count as well as equal ones.
    topics: int | None = Field(default=None, ge=2, le=1000)

    @property
    def is_plain(self) -> bool:
        return not (self.pooled_by or self.pooled_along or self.topics)

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if sum(map(bool, (self.pooled_by, self.pooled_along, self.topics, self.measure == "jaccard"))) > 1:
            raise ValueError("pooled_by, pooled_along, topics and jaccard exclude each other")
        return self


class Embedding(FacetBase):
    """The cosine of texts under a sentence model: `english`, `multilingual`, a model's name or a folder."""

    kind: Literal["embedding"] = "embedding"
    properties: Names
    model: str = "english"


class Category(FacetBase):
    """1 for equal values of a property; for lists, the cosine of their members."""

    kind: Literal["category"] = "category"
    property: str
    # Compares only the first part of the value that this regular expression matches.
    pattern: str | None = None


class Number(FacetBase):
    """`ratio`: the smaller value over the larger. `spread`: exp(-difference / standard deviation)."""

    kind: Literal["number"] = "number"
    property: str
    scale: Literal["ratio", "spread"] = "ratio"


class Distribution(FacetBase):
    """Counts, one property per outcome, compared as shares: 1 minus the total variation distance."""

    kind: Literal["distribution"] = "distribution"
    properties: Names


class Vector(FacetBase):
    """The raw cosine of categories (the neighbours along `path`) and unscaled numeric properties."""

    kind: Literal["vector"] = "vector"
    path: Path | None = None
    properties: tuple[str, ...] = ()
    encoding: Literal["dummies", "label"] = "dummies"


class Link(FacetBase):
    """1 where an edge of this type joins the two nodes, in either direction."""

    kind: Literal["link"] = "link"
    type: str


FacetSettings = Annotated[
    Neighbours | Text | Embedding | Category | Number | Distribution | Vector | Link,
    Field(discriminator="kind"),
]


class Filters(Settings):
    """Which pairs may be listed. They apply before the cut to the top k."""

    # Conditions on the neighbour, such as `level=200`, `level!=100` or `credits>=4`.
    where: tuple[str, ...] = ()
    # Properties in which the two nodes must agree, or differ.
    same: tuple[str, ...] = ()
    different: tuple[str, ...] = ()


class ScoreSettings(Settings):
    facets: dict[str, FacetSettings]
    top_k: int = Field(default=10, ge=1)
    min_score: float = Field(default=0.0, ge=0)
    filters: Filters = Filters()

    @model_validator(mode="after")
    def _can_be_scored(self) -> Self:
        active = [facet for facet in self.facets.values() if facet.weight]
        if not any(facet.weight > 0 for facet in active):
            raise ValueError("at least one facet needs a positive weight")
        if len(active) > 1 and any(getattr(facet, "measure", None) == "adamic-adar" for facet in active):
            raise ValueError("adamic-adar is unbounded, so it cannot be added to other facets")
        return self
