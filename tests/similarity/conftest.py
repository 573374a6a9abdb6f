import pytest
from simgraph.loaders.demo.sets import load_demo


@pytest.fixture
def catalogue(store):
    """The store of `cli`, holding the made-up subjects."""
    load_demo(store, "subjects")
    return store
