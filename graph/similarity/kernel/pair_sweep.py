"""Top-k of one matrix whose rows meet many others: each pair is summed once and offered to both rows."""

from __future__ import annotations

import threading
from typing import NamedTuple

import numpy as np

from ...parallel import map_blocks, split
from .compiling import compiled, inlined
from .intrinsics import LANES, flag_bits, lowest_bit, prefetch
from .keys import Chosen, Coding, bar_of, hand_in, keep_best, key_of, key_space, new_chosen
from .measures import DOT, Measured, finish, fraction
from .postings import Lists, transpose

CHUNK = 2048
WORK_PER_BLOCK = 50_000_000


class Standing(NamedTuple):
    """What a neighbour must reach to matter to each row. Threads share it: any value once true stays safe."""

    floors: np.ndarray
    bars: np.ndarray


class Offers(NamedTuple):
    """One thread's candidates for each row, cut back to the best k when a row's space is full."""

    keys: np.ndarray
    counts: np.ndarray


def offer_space(k: int) -> int:
    return max(2 * k, LANES)


def sweep_pairs(
    of: Measured,
    rows: Lists,
    values: np.ndarray | None,
    column_sizes: np.ndarray,
    coding: Coding,
    threads: int,
) -> list[Chosen]:
    count = len(of.sizes)
    # Long rows first: they are met most often, and so share few cache lines.
    order = np.argsort(-np.diff(rows.starts).astype(np.int64), kind="stable")
    places = np.empty(len(rows.items), np.uint32)
    postings, posted = transpose(rows, values, column_sizes, threads, order, places)
    sizes = of.sizes[order]
    shared = (
        rows,
        values,
        postings,
        posted,
        places,
        order,
        sizes,
        sizes.astype(np.float32),
        of.measure,
        coding,
    )
    standing = Standing(np.full(count, coding.lowest), np.full(count, 0.4 / coding.units, np.float32))
    by_thread: dict[int, Offers] = {}

    def sweep(_: None, block: range) -> None:
        if (thread := threading.get_ident()) not in by_thread:
            by_thread[thread] = Offers(key_space(count, offer_space(coding.k)), np.zeros(count, np.int32))
        sums = np.zeros(block.stop, np.uint16 if values is None else np.float64)
        _sweep(*shared, standing, by_thread[thread], block.start, block.stop, sums, np.zeros(CHUNK, np.uint8))

    work = float(np.square(column_sizes, dtype=np.float64).sum()) + count * count / 8
    blocks = max(16 * threads if threads > 1 else 1, int(work / WORK_PER_BLOCK))
    map_blocks(sweep, None, split(count, max(count // blocks, 8)), "Comparing", threads)

    first, *others = by_thread.values()
    for offers in others:
        _pool(offers, first, standing, coding)
    chosen = new_chosen(count, coding)
    _hand_in_all(first, order, coding, chosen)
    return [chosen]


@inlined
def _offer(offers: Offers, standing: Standing, coding: Coding, row: int, key: int) -> None:
    row = np.uint64(row)  # pyright: ignore[reportAssignmentType]
    if key >= standing.floors[row]:
        count = offers.counts[row]
        offers.keys[row, np.uint32(count)] = key
        offers.counts[row] = count + 1
        if count + 1 == offers.keys.shape[1]:
            floor = max(keep_best(offers.keys[row], count + 1, coding.k), standing.floors[row])
            offers.counts[row] = coding.k
            standing.floors[row] = floor
            standing.bars[row] = bar_of(coding, floor)


@compiled
def _sweep(
    rows: Lists,
    values: np.ndarray | None,
    postings: Lists,
    posted: np.ndarray | None,
    places: np.ndarray,
    order: np.ndarray,
    sizes: np.ndarray,
    rough_sizes: np.ndarray,
    measure: int,
    coding: Coding,
    standing: Standing,
    offers: Offers,
    first: int,
    stop: int,
    sums: np.ndarray,
    flags: np.ndarray,
) -> None:
    starts, members = postings
    bars = standing.bars
    for row in range(first, stop):
        for entry in range(rows.starts[order[row]], rows.starts[order[row] + 1]):
            coming = starts[rows.items[min(np.int64(entry) + 2, len(places) - 1)]]
            prefetch(members, coming)
            prefetch(members, coming + 16)
            if posted is not None:
                prefetch(posted, coming)
                prefetch(posted, coming + 8)
                prefetch(posted, coming + 16)
            earlier = range(starts[rows.items[entry]], places[entry])
            if values is None or posted is None:
                for place in earlier:
                    sums[members[place]] += 1
            elif measure == DOT:
                own = values[entry]
                for place in earlier:
                    sums[members[place]] += own * posted[place]
            else:
                own = values[entry]
                for place in earlier:
                    sums[members[place]] += min(own, posted[place])
        for start in range(0, row, CHUNK):
            width, base = min(CHUNK, row - start), np.uint64(start)
            size, bar = rough_sizes[row], bars[row]
            for lane in range(np.uint64(width)):
                other = base + lane
                top, bottom = fraction(measure, np.float32(sums[other]), size, rough_sizes[other])
                flags[lane] = top > bottom * min(bar, bars[other])
            for word in range(0, width, 64):
                bits = flag_bits(flags, word)
                if width - word < 64:
                    bits &= (1 << (width - word)) - 1
                while bits:
                    other = np.uint64(start + word + lowest_bit(bits))
                    bits &= bits - 1
                    score = finish(measure, np.float64(sums[other]), sizes[row], sizes[other])
                    _offer(offers, standing, coding, row, key_of(coding, score, order[other]))
                    _offer(offers, standing, coding, other, key_of(coding, score, order[row]))
            for lane in range(np.uint64(width)):
                sums[base + lane] = 0


@compiled
def _pool(offers: Offers, into: Offers, standing: Standing, coding: Coding) -> None:
    for row in range(len(offers.counts)):
        for place in range(offers.counts[row]):
            _offer(into, standing, coding, row, offers.keys[row, place])


@compiled
def _hand_in_all(offers: Offers, order: np.ndarray, coding: Coding, chosen: Chosen) -> None:
    for row in range(len(order)):
        hand_in(offers.keys[row], offers.counts[row], coding, chosen, order[row])
