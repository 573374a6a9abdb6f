"""What a loader says about recommending, in the `recommend` and `follow` sections of the domain."""

from __future__ import annotations

from typing import Literal

from ...model import EdgeKind, Graph
from ...settings import Settings


class Lifetime(Settings):
    """The properties of a target that say whether it may still be offered."""

    status: str | None = None
    # The values of `status`, in lower case, that close a target.
    closed: tuple[str, ...] = ()
    opens: str | None = None
    # When it was completed, and when it lapses if it is not.
    completed: str | None = None
    expires: str | None = None
    # The total weight that completes a target without a status.
    goal: str | None = None


class Rules(Settings):
    """For one type of edge."""

    weights: Literal["opinion", "amount"] = "amount"
    # The verb in reasons, and the one for a rating that falls short of "liked".
    history: str = "chose"
    mild: str = "rated"
    people: str = "others"
    lifetime: Lifetime = Lifetime()


class Sequence(Settings):
    """For a label whose nodes are taken one after another."""

    history: str = "completed"
    condition: str = "condition"
    requires: str = "REQUIRES"
    excludes: str = "EXCLUDES"


def rules_for(graph: Graph, kind: EdgeKind) -> Rules:
    stated = graph.domain.get("recommend", {}).get(kind.type)
    if stated is None and graph.weight_column(kind) in ("rating", "stars"):
        return Rules(weights="opinion", history="liked")
    rules = Rules.parse(stated or {}, f"The rules for {kind.type}")
    # Without ratings, nothing is known to be liked.
    unrated = rules.weights == "opinion" and graph.weight_column(kind) is None
    return rules.model_copy(update={"history": Rules().history}) if unrated else rules


def sequence_for(graph: Graph, label: str) -> Sequence | None:
    stated = graph.domain.get("follow", {}).get(label)
    return None if stated is None else Sequence.parse(stated, f"The rules for {label}")
