"""`top_k` beside similaripy, sparse_dot_topn and implicit. Times include scaling and indexing."""

from itertools import product
from statistics import geometric_mean

import numpy as np
import polars as pl
from scipy.sparse import csr_array, csr_matrix
from simgraph.graph.similarity import top_k
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from . import made_up
from .harness import DATA, Row, timed

# similaripy's weighted Jaccard is another measure, so that case has no peer.
MEASURES = (("cosine", True), ("cosine", False), ("jaccard", False))


def inputs(quick):
    yield "4k x 6k, dense", made_up.matrix(4_000, 6_000, 1_100_000, 0.6, 0.5)
    yield "14k texts", _course_texts(14_000)
    if (path := DATA / "gowalla" / "train.csv.gz").exists():
        users, items = pl.read_csv(path)[:, :2].to_numpy().astype(np.int32).T
        yield (
            "Gowalla items",
            csr_array((np.random.default_rng(0).integers(1, 6, len(users)), (items, users))),
        )
    if not quick:
        yield "50k x 50k, skewed", made_up.matrix(50_000, 50_000, 1_000_000, 0.3, 0.85)
        yield "300k x 300k", made_up.matrix(300_000, 300_000, 3_000_000, 0.3, 0.3)
        yield "1M x 1M", made_up.matrix(1_000_000, 1_000_000, 10_000_000)


def _course_texts(count):
    random = np.random.default_rng(0)
    texts = made_up.texts(random, random.integers(150, size=count), 80, made_up.words(random, 20_000))
    return TfidfVectorizer().fit_transform(texts).sorted_indices()


def peers(matrix, k, metric, threads):
    """Each keeps k + 1, since it lists a row as its own neighbour. They get float32 where it is quicker."""
    import similaripy
    from implicit.nearest_neighbours import all_pairs_knn
    from sparse_dot_topn import sp_matmul_topn

    def dot_topn():
        unit = normalize(matrix)
        return sp_matmul_topn(unit, unit.T.tocsr(), k + 1, n_threads=threads)

    def implicit():
        return all_pairs_knn(normalize(matrix).T.tocsr().astype(float), k + 1, threads, show_progress=False)

    options = {"k": k + 1, "verbose": False, "num_threads": threads, "format_output": "csr"}
    found = {"similaripy": lambda: getattr(similaripy, metric)(matrix, **options)}
    return found | ({"sparse_dot_topn": dot_topn, "implicit": implicit} if metric == "cosine" else {})


def cases(quick):
    for name, values in inputs(quick):
        for (metric, weighted), k, threads in product(MEASURES, (10, 100)[: 2 - quick], (1, 2)[: 2 - quick]):
            matrix = csr_matrix(values, dtype=np.float32, copy=True)
            matrix.data[:] = matrix.data if weighted else 1
            yield (
                name,
                f"{'weighted ' * weighted}{metric}, k={k}, threads={threads}",
                (matrix, k, metric, threads),
            )


def run(quick):
    ratios, outrun = [], set()
    for name, case, arguments in cases(quick):
        ours, _ = timed(lambda arguments=arguments: top_k(*arguments), repeats=2)
        calls = peers(*arguments)
        # A peer that took twice the best time on an input is not run on it again, unless it is the only one.
        calls = {peer: call for peer, call in calls.items() if (name, peer) not in outrun} or calls
        costs = {peer: timed(call)[0] for peer, call in calls.items()}
        fastest = min(costs, key=lambda peer: costs[peer].seconds)
        cost = costs[fastest]
        outrun |= {(name, peer) for peer in costs if costs[peer].seconds > 2 * cost.seconds}
        if cost.seconds < 2:
            cost = min(cost, timed(calls[fastest])[0], key=lambda each: each.seconds)
        yield (row := Row(f"{name}, {case}", ours, fastest, cost))
        ratios.append(row.ratio)
    yield Row("all", remark=f"geometric mean {geometric_mean(ratios):.1f}x, least {min(ratios):.1f}x")
