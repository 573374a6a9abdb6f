"""From a path to bytes, unpacked, and from bytes to UTF-8."""

from __future__ import annotations

import bz2
import codecs
import gzip
import io
import lzma
import sys
import zipfile
import zlib
from pathlib import Path
from typing import IO, Any

import chardetng_py
import webencodings

from ...graph.errors import DataError
from ...graph.reporting import note
from . import limits

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

ZIP = b"PK\x03\x04"
OPENERS: dict[bytes, Any] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\x00": lzma.open,
    b"\x28\xb5\x2f\xfd": zstd.open,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
}
# zipfile raises RuntimeError for a password, and NotImplementedError for a rare method.
DAMAGE = (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, zstd.ZstdError)
BLOCK_BYTES = 8 * limits.MB
# The lines that the encoding is judged by.
SAMPLE_BYTES = limits.MB
NAME_THE_ENCODING = "Name its --encoding, such as windows-1250 or utf-16-le."


def read_bytes(path: Path) -> bytes:
    """A file's content. Compression is known by its signature, whatever the file's name."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise DataError(f"{path}: {error.strerror}.") from None
    try:
        return _unpack(data, str(path))
    except DAMAGE as error:
        raise DataError(f"{path} cannot be unpacked: {error}.") from None


def _unpack(data: bytes, origin: str) -> bytes:
    packed = io.BytesIO(data)
    for signature, opener in OPENERS.items():
        if data.startswith(signature):
            return _read_within_limit(opener(packed), packed, origin)
    if not data.startswith(ZIP):
        return data
    archive = zipfile.ZipFile(packed)
    if "[Content_Types].xml" in archive.namelist() or "mimetype" in archive.namelist():
        return data
    names = [name for name in archive.namelist() if not name.endswith("/") and "__MACOSX" not in name]
    if len(names) != 1:
        raise DataError(f"{origin} holds {len(names)} files. Unpack it, and name the one to load.")
    return _read_within_limit(archive.open(names[0]), packed, origin)


def _read_within_limit(stream: IO[bytes], packed: IO[bytes], origin: str) -> bytes:
    """Measures against the packed bytes read so far, so a large bomb is stopped as early as a small one."""
    unpacked = io.BytesIO()
    while block := stream.read(BLOCK_BYTES):
        check_unpacked_size(unpacked.tell() + len(block), packed.tell(), origin)
        unpacked.write(block)
    return unpacked.getvalue()


def check_unpacked_size(size: int, packed_size: int, origin: str) -> None:
    if size > (limit := limits.unpacked_limit(packed_size)):
        raise DataError(f"{origin} unpacks to more than {limit // limits.MB:,} MB, the limit for its size.")


def as_utf8(data: bytes, origin: str, encoding: str | None) -> bytes:
    """The text in UTF-8, without a byte-order mark."""
    name = encoding or chardetng_py.detect(
        b"".join(io.BytesIO(data).readlines(SAMPLE_BYTES)), allow_utf8=True
    )
    # In blocks, since the whole text would take up to four times the file's size.
    blocks = (data[start : start + BLOCK_BYTES] for start in range(0, len(data), BLOCK_BYTES))
    recoded = io.BytesIO()
    try:
        # As in a browser, a byte-order mark outranks the name.
        decoded: Any = webencodings.iter_decode(
            blocks, webencodings.Encoding(name, codecs.lookup(name)), "strict"
        )
        pieces, used = decoded
        recoded.writelines(map(str.encode, pieces))
    except UnicodeError as error:
        last_block = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
        line = recoded.getvalue().count(b"\n") + last_block.count(b"\n") + 1
        raise DataError(f"{origin}, line {line}: not {name} text. {NAME_THE_ENCODING}") from None
    text = recoded.getvalue()
    if text.count(b"\0", 0, 1000) > 2:
        raise DataError(f"{origin} is not a table or text in {name}: it has zero bytes. {NAME_THE_ENCODING}")
    if not encoding and not used.name.lower().startswith("utf"):
        note(f"{origin} was read as {name}. If its letters look wrong, give --encoding.")
    return text
