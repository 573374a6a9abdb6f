"""Generated inputs, each from a fixed seed."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array


def skewed(random, choices, count, power):
    """`count` draws, in which the r-th most common choice has a share proportional to r^-power."""
    shares = np.arange(1, choices + 1) ** -float(power)
    return random.permutation(choices)[random.choice(choices, count, p=shares / shares.sum())]


def matrix(rows, columns, entries, row_power=0.0, column_power=0.0):
    """Ratings from 1 to 5 in about `entries` places."""
    random = np.random.default_rng(0)
    draws = int(entries * (1.6 if row_power or column_power else 1))
    cells = skewed(random, rows, draws, row_power) * columns + skewed(random, columns, draws, column_power)
    cells = random.permutation(np.unique(cells))[:entries]
    places = tuple(each.astype(np.int32) for each in np.divmod(cells, columns))
    return csr_array((random.integers(1, 6, len(cells)).astype(np.float32), places), shape=(rows, columns))


def words(random, count):
    syllables = np.array([a + b for a in "bdfghklmnprstvz" for b in "aeiou"])
    return pl.Series(["".join(each) for each in random.choice(syllables, (count, 4))])


def texts(random, topics, length, vocabulary):
    """A text for each topic number: half of its words are general, by Zipf's law, and half its topic's."""
    shape = (len(topics), length)
    general = skewed(random, len(vocabulary), len(topics) * length, 0.9).reshape(shape)
    own = (topics[:, None] * 61 + random.zipf(1.3, shape) % 200) % len(vocabulary)
    drawn = np.where(random.random(shape) < 0.5, general, own)
    return _joined(vocabulary.gather(drawn.ravel()), length, " ")


def _joined(values, each, separator):
    return values.reshape((-1, each)).arr.join(separator)


def catalogue(count):
    """Subjects with every facet. One field and one department each hold half of them."""
    random = np.random.default_rng(0)
    vocabulary, topics = words(random, 30_000), random.integers(max(count // 100, 2), size=count)

    def near(each, choices, form):
        numbers = (topics[:, None] * choices + random.integers(2 * choices, size=(count, each))).ravel()
        return _joined(pl.select(pl.format(form, pl.Series(numbers))).to_series(), each, "; ")

    def half_share(name, others):
        return np.where(random.random(count) < 0.5, f"{name} 0", np.char.add(f"{name} ", others.astype(str)))

    codes = np.char.add("S", np.arange(count).astype(str))
    kin = np.argsort(topics, kind="stable")
    earlier = np.empty(count, codes.dtype)
    earlier[kin] = codes[np.roll(kin, 1)]
    return pl.DataFrame(
        {
            "code": codes,
            "name": texts(random, topics, 3, vocabulary),
            "objectives": texts(random, topics, 30, vocabulary),
            "syllabus": texts(random, topics, 90, vocabulary),
            "teachers": near(3, 20, "Teacher {}"),
            "supervisor": near(1, 5, "Teacher {}"),
            "literature": near(3, 60, "Author, A.: Volume {}"),
            "fields": pl.Series(half_share("Field", topics // 5)) + "; " + near(2, 2, "Track {}"),
            "department": half_share("Department", topics // 10),
            "level": 100 * random.integers(1, 5, count),
            "prerequisites": np.where(random.random(count) < 0.5, earlier, ""),
            "exclusions": np.where(random.random(count) < 0.05, random.permutation(codes), ""),
            **{f"grade_{grade}": random.integers(40, size=count) for grade in "abcdef"},
        }
    )


def social_edges(nodes, edges):
    """Edges within one label: four in five inside planted groups of 200, the rest to popular nodes."""
    random = np.random.default_rng(0)
    sources = random.integers(nodes, size=edges)
    inside = sources // 200 * 200 + random.integers(200, size=edges)
    targets = np.where(random.random(edges) < 0.8, inside, skewed(random, nodes, edges, 0.5)) % nodes
    shuffled = random.permutation(nodes)
    frame = pl.DataFrame({"source": shuffled[sources], "target": shuffled[targets]})
    return frame.select(pl.format("n{}", name).alias(name) for name in frame.columns)
