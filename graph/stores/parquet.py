"""One table of a local store: a Parquet file that is written once and checked before it is believed."""

from __future__ import annotations

import mmap
import os
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import polars as pl

from ..model import Match, Table, narrow, new_run
from .manifest import damaged


class ParquetTable:
    """Holds its file open, so that it stays readable after a later writer has deleted it."""

    def __init__(self, folder: Path, entry: Mapping[str, Any]) -> None:
        self.path = folder / Path(entry["file"]).name
        self.entry = {name: entry[name] for name in ("file", "rows", "bytes", "crc32")}
        self.height: int = entry["rows"]
        self._is_verified = False
        self._file = self.path.open("rb")
        if os.fstat(self._file.fileno()).st_size != entry["bytes"]:
            raise damaged(folder.parent, f"{self.path.name} has the wrong size")

    def __del__(self) -> None:
        with suppress(AttributeError):
            self._file.close()

    @property
    def schema(self) -> Mapping[str, pl.DataType]:
        return self._scan().collect_schema()

    def read(self, columns: Sequence[str] | None = None, match: Match | None = None) -> pl.DataFrame:
        return narrow(self._scan(), columns, match)

    def verify(self) -> None:
        """Parquet readers take most flipped bits for data, so the manifest has each file's checksum."""
        if not self._is_verified and _checksum(self._file) != self.entry["crc32"]:
            raise damaged(self.path.parents[1], f"{self.path.name} is not as it was written")
        self._is_verified = True

    def _scan(self) -> pl.LazyFrame:
        self.verify()
        return pl.scan_parquet(self._file)


def write_table(folder: Path, table: Table) -> dict[str, Any]:
    """Writes a new file, and returns its entry for the manifest."""
    path, rows = folder / f"{new_run()}.parquet", table.read()
    with path.open("x+b") as file:
        try:
            rows.write_parquet(file, compression="lz4")
        except pl.exceptions.ComputeError as error:  # How polars reports a full disk.
            raise OSError(str(error).rpartition(": ")[2]) from error
        os.fsync(file.fileno())
        crc32 = _checksum(file)
    return {"file": path.name, "rows": rows.height, "bytes": path.stat().st_size, "crc32": crc32}


def _checksum(file: IO[bytes]) -> int:
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return zlib.crc32(content)
