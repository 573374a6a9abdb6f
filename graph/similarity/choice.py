"""Works out the score's settings from a user's options, the label's presets and its last scoring."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, get_args

from ..errors import SettingsError
from ..model import Graph
from ..settings import read_toml
from .facets.neighbours import hops
from .presets import default_preset, preset_names, preset_values
from .settings import Link, Measure, Neighbours, ScoreSettings, Text

ARROWS = {"out": "{}>", "in": "<{}", "both": "{}"}
# With a sentence model, the texts' weight goes to these two in these shares.
MEANING_SHARE, WORDS_SHARE = 0.7, 0.5


def choose_settings(
    graph: Graph,
    label: str,
    *,
    preset: str | None = None,
    metric: str | None = None,
    config: str | Path | Mapping[str, Any] | ScoreSettings | None = None,
    via: str | Sequence[str] | None = None,
    direction: str | None = None,
    unweighted: bool = False,
    weights: Mapping[str, float] | None = None,
    text_measure: str | None = None,
    tokens: str | None = None,
    embeddings: bool = False,
    model: str | None = None,
    top_k: int | None = None,
    min_score: float | None = None,
    where: str | Sequence[str] | None = None,
    same: str | Sequence[str] | None = None,
    different: str | Sequence[str] | None = None,
    afresh: bool = False,
) -> ScoreSettings:
    """One of `preset`, `metric` and `config`, else the label's last settings, with the other options on top.

    With `afresh`, the label's default preset stands in for its last settings.
    """
    graph.node_table(label)
    graph = graph.seen_from(label)
    if sum(each is not None for each in (preset, metric, config)) > 1:
        raise SettingsError("Give only one of --preset, --metric and --config.")
    if metric is None and (via or direction or unweighted):
        raise SettingsError("--via, --direction and --unweighted go with --metric.")
    if metric is not None:
        values = _of_metric(graph, label, metric, _listed(via), direction or "both", not unweighted)
    elif config is not None:
        values = _of_config(graph, label, config)
    elif preset is None and label in graph.scorings and not afresh:
        values = dict(graph.scorings[label].settings)
    else:
        values = preset_values(graph, label, preset or default_preset(graph, label))
    values = ScoreSettings.parse(values).model_dump()
    facets = values["facets"]
    if embeddings or model:
        _switch_on_embeddings(facets, model)
    for name, weight in (weights or {}).items():
        if name not in facets:
            raise SettingsError(f"There is no facet '{name}'. The facets are: {', '.join(facets)}.")
        facets[name]["weight"] = weight
    for facet in facets.values():
        if facet["kind"] == "text" and facet["tokens"] != "characters":
            facet |= _given(measure=text_measure if Text(**facet).is_plain else None, tokens=tokens)
    values["filters"] |= _given(where=_listed(where), same=_listed(same), different=_listed(different))
    return ScoreSettings.parse(values | _given(top_k=top_k, min_score=min_score))


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _listed(names: str | Sequence[str] | None) -> list[str] | None:
    return None if names is None else [names] if isinstance(names, str) else list(names)


def _of_metric(
    graph: Graph, label: str, metric: str, via: list[str] | None, direction: str, weighted: bool
) -> dict[str, Any]:
    if metric not in get_args(Measure):
        raise SettingsError(
            f"There is no metric '{metric}'. The metrics are: {', '.join(get_args(Measure))}."
        )
    if direction not in ARROWS:
        raise SettingsError(f"--direction is out, in or both, not '{direction}'.")
    for name in via or ["*"]:
        _require_edges(graph, label, ARROWS[direction].format(name))
    path = [ARROWS[direction].format("|".join(via or ["*"]))]
    facet = {"kind": "neighbours", "path": path, "measure": metric, "weighted": weighted, "rarity": False}
    return {"facets": {"neighbours": facet}}


def _require_edges(graph: Graph, label: str, step: str, origin: str = "") -> None:
    if not any(hops(graph, label, step)):
        way = "incoming " if step.startswith("<") else "outgoing " if step.endswith(">") else ""
        named = step.strip("<>*")
        kinds = "; ".join(map(str, graph.kinds_at(label))) or "none"
        raise SettingsError(
            f"{origin}{label} has no {way}{named and named + ' '}edges. Its edges are: {kinds}."
        )


def _of_config(
    graph: Graph, label: str, config: str | Path | Mapping[str, Any] | ScoreSettings
) -> dict[str, Any]:
    """A file's settings. Unless every facet has a kind, they change `preset`, else the default preset."""
    if isinstance(config, ScoreSettings):
        return config.model_dump()
    origin = "Settings" if isinstance(config, Mapping) else str(config)
    values = dict(config) if isinstance(config, Mapping) else read_toml(config)
    if "preset" in values or not _is_complete(values.get("facets")):
        base = preset_values(graph, label, str(values.pop("preset", default_preset(graph, label))))
        values = _overlaid(base, values)
    settings = ScoreSettings.parse(values, origin)
    known = [
        preset_values(graph, label, name)["facets"]
        for name in preset_names(graph, label)
        if name != "everything"
    ]
    for name in settings.facets.keys() - {name for facets in known for name in facets}:
        _require_inputs(graph, label, settings.facets[name], f"{origin}: facet {name}: ")
    return settings.model_dump()


def _is_complete(facets: Any) -> bool:
    return isinstance(facets, Mapping) and all(
        isinstance(each, Mapping) and "kind" in each for each in facets.values()
    )


def _require_inputs(graph: Graph, label: str, facet: Any, origin: str) -> None:
    """A preset's facet may find nothing. In a facet that the user wrote, that is a misspelt name."""
    if not facet.weight:
        return
    if isinstance(facet, Link | Neighbours):
        _require_edges(graph, label, facet.type if isinstance(facet, Link) else facet.path[0], origin)
    schema = graph.node_table(label).schema
    for choice in getattr(facet, "properties", None) or filter(None, [getattr(facet, "property", None)]):
        if not any(name in schema for name in choice.split("|")):
            raise SettingsError(f"{origin}{label} has no property '{choice}'. It has: {', '.join(schema)}.")


def _overlaid(base: Any, changes: Any) -> Any:
    if not (isinstance(base, Mapping) and isinstance(changes, Mapping)):
        return changes
    return {**base, **{key: _overlaid(base.get(key), value) for key, value in changes.items()}}


def _switch_on_embeddings(facets: dict[str, dict[str, Any]], model: str | None) -> None:
    """Adds a facet `meaning` over the main text, unless there is one. It takes over from the words."""
    if not any(facet["kind"] == "embedding" for facet in facets.values()):
        texts = [facet for facet in facets.values() if facet["kind"] == "text"]
        own = [facet for facet in texts if not (facet["pooled_by"] or facet["pooled_along"])]
        if not own:
            raise SettingsError("These settings compare no text, so a sentence model has nothing to read.")
        main = max(own, key=lambda facet: facet["weight"])
        weight = MEANING_SHARE * sum(facet["weight"] for facet in own)
        facets["meaning"] = {"kind": "embedding", "properties": main["properties"], "weight": weight}
        for facet in own:
            facet["weight"] *= WORDS_SHARE
    for facet in facets.values():
        if facet["kind"] == "embedding":
            facet |= _given(model=model)
