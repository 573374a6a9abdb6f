"""Top-k of a weighted sum of facets.

Candidates come from the columns that few rows have. Hubs and dense facets enter as one bound on what
they can add, and the whole row is scanned only where that bound could still change the result. Bounds
only choose whom to score: every score comes from `facet_value`.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from .bounds import LESSER, LEVELS, PRODUCT, Bounds
from .compiling import compiled, helper, inlined
from .intrinsics import flag_bits, lowest_bit
from .keys import Chosen, Coding, bar_of, hand_in, keep_best, key_of, key_space, new_chosen, row_in
from .pair_values import Spread, Stack, facet_value, new_spread, prefetch_row, spread_row

CHUNK = 4096
DENSE_CELLS = 2**24
# Rough costs, in the time that it takes to add one byte of a hub.
COST_TO_SCORE_AN_ENTRY, COST_TO_SCORE_A_PAIR, COST_TO_LIST = 40, 1200, 100
# Float32 dot products of signed values can err by this much, however small their result.
DENSE_ERROR = 1e-5


class Rules(NamedTuple):
    """Which pairs may be listed. A group of -1 is a missing value, which fails either test."""

    eligible: np.ndarray
    groups: np.ndarray
    must_agree: np.ndarray

    def allow(self, rows: np.ndarray) -> np.ndarray:
        """For some rows, against every row."""
        allowed = self.eligible & (rows[:, None] != np.arange(len(self.eligible)))
        for groups, must_agree in zip(self.groups, self.must_agree, strict=True):
            own = groups[rows, None]
            allowed &= (own >= 0) & (groups >= 0) & ((own == groups) == must_agree)
        return allowed


class FacetSearch(NamedTuple):
    stack: Stack
    bounds: Bounds
    rules: Rules
    coding: Coding


class Best(NamedTuple):
    keys: np.ndarray
    tally: np.ndarray  # how many keys there are, and the least key that still matters


class Workspace(NamedTuple):
    spread: Spread
    sums: np.ndarray
    met: np.ndarray
    flags: np.ndarray
    best: Best
    leads: Best  # by their bounds


def search_facets(search: FacetSearch, rows: np.ndarray) -> Chosen:
    stack, bounds, rules, coding = search
    count, room = len(rules.eligible), coding.k + coding.k // 4 + 2
    space = Workspace(
        spread=new_spread(stack),
        sums=np.zeros(count, np.float32),
        met=np.empty(count + 1, np.uint32),
        flags=np.zeros(CHUNK, np.uint8),
        best=Best(key_space(room), np.zeros(2, np.int64)),
        leads=Best(key_space(room), np.zeros(2, np.int64)),
    )
    chosen = new_chosen(len(rows), coding)
    costs = (COST_TO_SCORE_A_PAIR, COST_TO_SCORE_AN_ENTRY, COST_TO_LIST)
    step = min(max(DENSE_CELLS // count, 1), len(rows)) if bounds.embedded else len(rows)
    dense = np.empty((len(bounds.embedded), step, count), np.float32)
    for start in range(0, len(rows), step):
        part = slice(start, start + step)
        for vectors, cosines in zip(bounds.embedded, dense, strict=True):
            np.matmul(vectors[rows[part]], vectors.T, out=cosines[: len(rows[part])])
        _search(
            stack,
            bounds._replace(embedded=()),
            rules,
            coding,
            rows[part],
            dense,
            Chosen(chosen.keys[part], chosen.counts[part]),
            space,
            costs,
        )
    return chosen


@inlined
def _combine(operation: int, own: float, theirs: float) -> float:
    if operation == PRODUCT:
        return own * theirs
    if operation == LESSER:
        return min(own, theirs)
    return max(own, theirs) if theirs > 0 else theirs


@inlined
def _is_allowed(rules: Rules, row: int, other: int) -> bool:
    allowed = rules.eligible[other] and other != row
    for rule in range(len(rules.must_agree)):
        own, theirs = rules.groups[rule, row], rules.groups[rule, other]
        allowed = allowed and min(own, theirs) >= 0 and (own == theirs) == rules.must_agree[rule]
    return allowed


@helper
def _offer(best: Best, coding: Coding, score: float, other: int) -> float:
    """Returns the bar that later candidates must pass."""
    keys, tally, key = best.keys, best.tally, key_of(coding, max(score, 0.0), other)
    if key >= tally[1]:
        keys[tally[0]] = key
        tally[0] += 1
        if tally[0] == len(keys) or tally[0] == coding.k:
            tally[1] = keep_best(keys, tally[0], coding.k)
            tally[0] = coding.k
    return bar_of(coding, tally[1])


@helper
def _consider(stack: Stack, rules: Rules, coding: Coding, space: Workspace, row: int, other: int) -> float:
    """Scores a pair exactly, and returns the new bar."""
    score = 0.0
    if _is_allowed(rules, row, other):
        for facet in range(len(stack.weights)):
            prefetch_row(stack, facet, other)
        for facet in range(len(stack.weights)):
            score += stack.weights[facet] * facet_value(stack, facet, space.spread, row, other)[0]
    return _offer(space.best, coding, score, other)


@helper
def _above(sums: np.ndarray, bar: float, flags: np.ndarray, places: np.ndarray) -> int:
    """Lists the places in a stretch of sums that exceed the bar."""
    for lane in range(np.uint64(len(sums))):
        flags[lane] = sums[lane] > np.float32(bar)
    count = 0
    for word in range(0, len(sums), 64):
        bits = flag_bits(flags, word)
        while bits:
            places[count] = word + lowest_bit(bits)
            count += places[count] < len(sums)
            bits &= bits - 1
    return count


@helper
def _add_rare_columns(bounds: Bounds, space: Workspace, row: int, listing: bool) -> int:
    sums, members, meetings = space.sums, bounds.postings.items, np.uint64(0)
    for entry in range(bounds.rows.starts[row], bounds.rows.starts[row + 1]):
        column = bounds.rows.items[entry]
        if bounds.hub_of[column] >= 0:
            continue
        own, operation = bounds.values[entry], bounds.operations[column]
        listed = range(bounds.postings.starts[column], bounds.postings.starts[column + 1])
        if operation == PRODUCT and not listing:
            for place in listed:
                sums[members[place]] += own * bounds.posted[place]
            continue
        for place in listed:
            other = members[place]
            space.met[meetings] = other
            meetings += np.uint64(sums[other] == 0)
            sums[other] += _combine(operation, own, bounds.posted[place])
    return np.int64(meetings)  # pyright: ignore[reportReturnType]


@inlined
def _hub(bounds: Bounds, entry: int) -> tuple[np.ndarray, Any, Any]:
    """The levels of an entry's column, the size of a level, and the column's operation."""
    column = bounds.rows.items[entry]
    return (
        bounds.hubs[bounds.hub_of[column]],
        bounds.peaks[column] / np.float32(LEVELS),
        bounds.operations[column],
    )


@helper
def _add_hubs(bounds: Bounds, hubs: np.ndarray, row: int, sums: np.ndarray, start: int) -> None:
    """Adds the row's hubs and numbers to a stretch of sums that begins at row `start`."""
    base, width = np.uint64(start), np.uint64(len(sums))
    done = 0
    while done < len(hubs):
        a, step_a, operation = _hub(bounds, hubs[done])
        own = bounds.values[hubs[done]]
        # Products go four to a pass, since reading and writing the sums costs as much as adding one.
        if done + 4 <= len(hubs) and max(operation, _hub(bounds, hubs[done + 3])[2]) == PRODUCT:
            b, step_b, _ = _hub(bounds, hubs[done + 1])
            c, step_c, _ = _hub(bounds, hubs[done + 2])
            d, step_d, _ = _hub(bounds, hubs[done + 3])
            step_a, step_b = step_a * own, step_b * bounds.values[hubs[done + 1]]
            step_c, step_d = step_c * bounds.values[hubs[done + 2]], step_d * bounds.values[hubs[done + 3]]
            for lane in range(width):
                at = base + lane
                sums[lane] += (a[at] * step_a + b[at] * step_b) + (c[at] * step_c + d[at] * step_d)
            done += 4
        else:
            for lane in range(width):
                sums[lane] += _combine(operation, own, a[base + lane] * step_a)
            done += 1
    for number in range(len(bounds.number_weights)):
        values, weight = bounds.numbers[number], bounds.number_weights[number]
        value = values[row]
        if value > 0:
            for place in range(width):
                theirs = values[base + place]
                sums[place] += weight * min(value, theirs) / max(value, theirs)


@helper
def _complete_bounds(
    bounds: Bounds, space: Workspace, hubs: np.ndarray, dense: np.ndarray, number: int, row: int
) -> None:
    for start in range(0, len(space.sums), CHUNK):
        stretch = space.sums[start : start + CHUNK]
        _add_hubs(bounds, hubs, row, stretch, start)
        for facet in range(len(dense)):
            cosines = dense[facet, number, start : start + CHUNK]
            for lane in range(np.uint64(len(stretch))):
                stretch[lane] += max(cosines[lane], np.float32(0)) + np.float32(DENSE_ERROR)


@helper
def _scan(stack: Stack, rules: Rules, coding: Coding, space: Workspace, row: int, bar: float) -> None:
    """Scores the highest bounds first, which sets a bar that few others pass. Leaves the sums at 0."""
    sums, leads, lead_bar = space.sums, space.leads, bar
    leads.tally[0], leads.tally[1] = 0, coding.lowest
    for start in range(0, len(sums), CHUNK):
        for lane in space.met[: _above(sums[start : start + CHUNK], lead_bar, space.flags, space.met)]:
            if sums[start + lane] > lead_bar and _is_allowed(rules, row, start + lane):
                lead_bar = max(
                    lead_bar, _offer(leads, coding, min(np.float64(sums[start + lane]), 1.5), start + lane)
                )
    for key in leads.keys[: leads.tally[0]]:
        other = row_in(coding, key)
        bar, sums[other] = _consider(stack, rules, coding, space, row, other), -np.inf
    for start in range(0, len(sums), CHUNK):
        stretch = sums[start : start + CHUNK]
        for lane in space.met[: _above(stretch, bar, space.flags, space.met)]:
            if stretch[lane] > bar:
                bar = _consider(stack, rules, coding, space, row, start + lane)
        for lane in range(np.uint64(len(stretch))):
            stretch[lane] = 0.0


@compiled
def _search(
    stack: Stack,
    bounds: Bounds,
    rules: Rules,
    coding: Coding,
    rows: np.ndarray,
    dense: np.ndarray,
    chosen: Chosen,
    space: Workspace,
    costs: tuple[int, int, int],
) -> None:
    sums, tally, count = space.sums, space.best.tally, len(space.sums)
    hubs = np.empty(len(bounds.hubs), np.uint32)
    for number, row in enumerate(rows):
        hub_count, postings, rest = 0, 0, 0.0
        for entry in range(bounds.rows.starts[row], bounds.rows.starts[row + 1]):
            column = bounds.rows.items[entry]
            if bounds.hub_of[column] < 0:
                postings += np.int64(bounds.postings.starts[column + 1] - bounds.postings.starts[column])
            else:
                hubs[hub_count] = entry
                hub_count += 1
                rest += max(
                    _combine(bounds.operations[column], bounds.values[entry], bounds.peaks[column]), 0
                )
        for facet in range(len(bounds.number_weights)):
            rest += bounds.number_weights[facet] if bounds.numbers[facet, row] > 0 else 0.0
        entries = np.int64(bounds.rows.starts[row + 1] - bounds.rows.starts[row])
        each = costs[0] + costs[1] * entries if rest else costs[2]
        must_scan = len(dense) > 0 or postings * each > count * (hub_count + len(bounds.number_weights) + 4)

        spread_row(stack, row, space.spread, 1.0)
        tally[0], tally[1] = 0, coding.lowest
        bar = bar_of(coding, coding.lowest)
        meetings = _add_rare_columns(bounds, space, row, not must_scan)
        if not must_scan:
            for other in space.met[:meetings]:
                if sums[other] + rest > bar:
                    bar = _consider(stack, rules, coding, space, row, np.int64(other))
            if tally[0] >= coding.k:
                tally[1] = keep_best(space.best.keys, tally[0], coding.k)
                tally[0] = coding.k
                bar = bar_of(coding, tally[1])
            must_scan = rest > bar
            for other in space.met[:meetings]:
                sums[other] = -np.inf if must_scan else 0.0  # They have been dealt with.
        if must_scan:
            _complete_bounds(bounds, space, hubs[:hub_count], dense, number, row)
            _scan(stack, rules, coding, space, row, bar)
        spread_row(stack, row, space.spread, 0.0)
        hand_in(space.best.keys, tally[0], coding, chosen, number)
