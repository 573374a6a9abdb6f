"""Top-k of a weighted sum of facets.

Candidates come from the columns that few rows have. Hubs and dense facets enter as one bound on what
they can add, and the whole row is scanned only where that bound could still change the result. Bounds
only choose whom to score: every score comes from `facet_value`.
"""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .bounds import LESSER, LEVELS, PRODUCT, Bounds
from .compiling import compiled, helper, inlined
from .intrinsics import flag_bits, lowest_bit
from .keys import Chosen, Coding, bar_of, hand_in, keep_best, key_of, key_space, new_chosen
from .pair_values import Spread, Stack, facet_value, new_spread, spread_row

CHUNK = 4096
DENSE_CELLS = 2**23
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


class Workspace(NamedTuple):
    spread: Spread
    sums: np.ndarray
    met: np.ndarray
    flags: np.ndarray
    keys: np.ndarray
    tally: np.ndarray  # how many keys there are, and the least key that still matters


def search_facets(search: FacetSearch, rows: np.ndarray) -> Chosen:
    stack, bounds, rules, coding = search
    count = len(rules.eligible)
    space = Workspace(
        spread=new_spread(stack),
        sums=np.zeros(count, np.float32),
        met=np.empty(count + 1, np.uint32),
        flags=np.zeros(CHUNK, np.uint8),
        keys=key_space(coding.k + coding.k // 4 + 2),
        tally=np.zeros(2, np.int64),
    )
    chosen = new_chosen(len(rows), coding)
    costs = (COST_TO_SCORE_A_PAIR, COST_TO_SCORE_AN_ENTRY, COST_TO_LIST)
    step = max(DENSE_CELLS // count, 1) if bounds.embedded.size else len(rows)
    for start in range(0, len(rows), step):
        part = slice(start, start + step)
        dense = _dense_bounds(bounds, rows[part])
        _search(*search, rows[part], dense, Chosen(chosen.keys[part], chosen.counts[part]), space, costs)
    return chosen


def _dense_bounds(bounds: Bounds, rows: np.ndarray) -> np.ndarray:
    total = np.empty((0, 0), np.float32)
    for start, end in pairwise(bounds.embedded_ends):
        vectors = bounds.embedded[:, start:end]
        cosines = vectors[rows] @ vectors.T
        np.maximum(cosines, 0, out=cosines)
        total = cosines + total if total.size else cosines
    return total


@inlined
def _combine(operation: int, own: float, theirs: float) -> float:
    if operation == PRODUCT:
        return own * theirs
    if operation == LESSER:
        return min(own, theirs)
    return max(own, theirs) if theirs > 0 else theirs


@helper
def _consider(stack: Stack, rules: Rules, coding: Coding, space: Workspace, row: int, other: int) -> float:
    """Scores a pair exactly, and returns the bar that later candidates must pass."""
    keys, tally = space.keys, space.tally
    allowed = rules.eligible[other] and other != row
    for rule in range(len(rules.must_agree)):
        own, theirs = rules.groups[rule, row], rules.groups[rule, other]
        allowed = allowed and min(own, theirs) >= 0 and (own == theirs) == rules.must_agree[rule]
    if allowed:
        score = 0.0
        for facet in range(len(stack.weights)):
            score += stack.weights[facet] * facet_value(stack, facet, space.spread, row, other)[0]
        key = key_of(coding, max(score, 0.0), other)
        if key >= tally[1]:
            keys[tally[0]] = key
            tally[0] += 1
            if tally[0] == len(keys):
                tally[1] = keep_best(keys, tally[0], coding.k)
                tally[0] = coding.k
    return bar_of(coding, tally[1])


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


@helper
def _add_hubs(
    bounds: Bounds, hubs: np.ndarray, hub_count: int, row: int, sums: np.ndarray, start: int
) -> None:
    """Adds the row's hubs and numbers to a stretch of sums that begins at row `start`."""
    base, width = np.uint64(start), np.uint64(len(sums))
    for entry in hubs[:hub_count]:
        column = bounds.rows.items[entry]
        own, operation = bounds.values[entry], bounds.operations[column]
        levels, step = bounds.hubs[bounds.hub_of[column]], bounds.peaks[column] / np.float32(LEVELS)
        for lane in range(width):
            sums[lane] += _combine(operation, own, np.float32(levels[base + lane]) * step)
    for number in range(len(bounds.number_weights)):
        values, weight = bounds.numbers[number], bounds.number_weights[number]
        value = values[row]
        if value > 0:
            for place in range(width):
                theirs = values[base + place]
                sums[place] += weight * min(value, theirs) / max(value, theirs)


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
    sums, flags, tally, count = space.sums, space.flags, space.tally, len(space.sums)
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
                tally[1] = keep_best(space.keys, tally[0], coding.k)
                tally[0] = coding.k
                bar = bar_of(coding, tally[1])
            must_scan = rest > bar
            for other in space.met[:meetings]:
                sums[other] = -np.inf if must_scan else 0.0  # They have been dealt with.
        for start in range(0, count if must_scan else 0, CHUNK):
            stretch = sums[start : start + CHUNK]
            width = len(stretch)
            _add_hubs(bounds, hubs, hub_count, row, stretch, start)
            if len(dense):
                cosines = dense[number, start : start + CHUNK]
                for lane in range(width):
                    stretch[lane] += cosines[lane] + np.float32(DENSE_ERROR)
            for lane in range(width):
                flags[lane] = stretch[lane] > bar
            for word in range(0, width, 64):
                bits = flag_bits(flags, word)
                while bits:
                    lane = word + lowest_bit(bits)
                    bits &= bits - 1
                    if lane < width and stretch[lane] > bar:
                        bar = _consider(stack, rules, coding, space, row, start + lane)
            for lane in range(width):
                stretch[lane] = 0.0
        spread_row(stack, row, space.spread, 0.0)
        hand_in(space.keys, tally[0], coding, chosen, number)
