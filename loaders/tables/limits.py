"""Limits on input. Each is far above real use, and is checked before memory is spent past it."""

MB = 2**20

CELL_BYTES = 4 * MB
LINE_BYTES = 16 * MB
COLUMNS = 10_000
JSON_DEPTH = 32
# Rows times columns, the empty cells included.
SHEET_CELLS = 30_000_000
JSON_CELLS = 200_000_000
# What a cell of a Parquet file counts towards the unpacked size.
PARQUET_BYTES_PER_CELL = 4
UNPACKED_BYTES = 4096 * MB
# Real tables pack 3 to 20 times. Past `ALWAYS_UNPACKED`, a file may not grow more than this.
PACKING_RATIO = 200
ALWAYS_UNPACKED = 128 * MB

CELL_TOO_LARGE = f"a cell is larger than {CELL_BYTES // MB} MB, the limit"


def unpacked_limit(packed_size: int) -> int:
    return min(UNPACKED_BYTES, max(ALWAYS_UNPACKED, PACKING_RATIO * packed_size))
