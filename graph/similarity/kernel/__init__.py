"""Exact top-k similarity. Nothing here holds n x n scores.

- `pair_sweep` and `row_search` serve one matrix, whose rows meet many others or few.
- `facet_search` serves a weighted sum of matrices, by bounds that `pair_values` then makes exact.
"""

from .single import top_k as top_k
