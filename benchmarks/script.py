"""The whole job as a script of polars, sparse_dot_topn and igraph: python script.py EDGES FOLDER"""

import os
import sys

import igraph
import numpy as np
import polars as pl
from scipy.sparse import csr_matrix, triu
from sparse_dot_topn import sp_matmul_topn

edges = pl.read_csv(sys.argv[1], schema={"source": pl.Categorical, "target": pl.Categorical})
ids = pl.concat(edges.get_columns()).unique()
ids = ids.gather(ids.to_physical().arg_sort()).cast(pl.String)
ends = [column.to_physical().to_numpy().astype(np.int32) for column in edges]
matrix = csr_matrix((np.ones(edges.height, np.float32), ends), shape=(len(ids), len(ids)))
matrix = matrix + matrix.T
del edges, ends
matrix.data = np.repeat(np.diff(matrix.indptr).clip(1) ** -0.5, np.diff(matrix.indptr)).astype(np.float32)
best = sp_matmul_topn(matrix, matrix.T.tocsr(), 11, n_threads=os.cpu_count()).tocoo()
del matrix
apart = best.row != best.col
pairs = {
    "source": ids.gather(best.row[apart]),
    "target": ids.gather(best.col[apart]),
    "score": best.data[apart],
}
pl.DataFrame(pairs).write_parquet(f"{sys.argv[2]}/similar.parquet")
links = triu(best.maximum(best.T), 1)
network = igraph.Graph(len(ids), np.column_stack([links.row, links.col]))
groups = network.community_leiden("modularity", weights=links.data, n_iterations=2).membership
pl.DataFrame({"id": ids, "community": groups}).write_parquet(f"{sys.argv[2]}/communities.parquet")
