"""Each kind of facet turns part of the graph into a sparse matrix, and names the measure for its rows."""
