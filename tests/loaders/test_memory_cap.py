"""Files that would unpack to gigabytes are refused by a process that may use only one."""

import gzip
import os
import subprocess
import sys
from pathlib import Path

import pytest
from simgraph.loaders.tables.files import zstd

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the cap is Linux's limit on data")
ROWS = b"1,2\n" * 2**22


@pytest.mark.parametrize("compress", [gzip.compress, zstd.compress], ids=["gzip", "zstd"])
def test_a_bomb_of_16_gb_is_refused_and_leaves_no_store(compress, write, tmp_path):
    path = write("bomb", compress(ROWS) * 1000)
    command = [Path(sys.executable).with_name("simgraph"), "load", "ratings", path]
    result = subprocess.run(
        ["sh", "-c", 'ulimit -d 1000000 && exec "$@"', "sh", *command],
        # Each thread's stack counts towards the cap.
        env={**os.environ, "SIMGRAPH_THREADS": "2"},
        capture_output=True,
        text=True,
    )
    assert "unpacks to more than 128 MB" in result.stderr
    assert result.returncode == 1
    assert not (tmp_path / ".simgraph").exists()
