"""A local store's manifest: the one file that says which tables make up the current state."""

from __future__ import annotations

import json
import os
import zlib
from pathlib import Path
from typing import Any

from ..errors import StoreError

FORMAT = 1
MANIFEST, PENDING = "manifest.json", "manifest.json.new"
TABLES, CACHE, LOCK = "tables", "cache", "writer.lock"
# What a folder may hold and still count as empty.
HARMLESS = {LOCK, PENDING, ".DS_Store", "Thumbs.db", "lost+found", ".gitkeep"}

Manifest = dict[str, Any]


def read_manifest(folder: Path) -> Manifest | None:
    """The folder's manifest, or None if the folder is absent or empty. Anything else is refused."""
    try:
        names = set(os.listdir(folder))
        content = (folder / MANIFEST).read_bytes() if MANIFEST in names else None
    except FileNotFoundError:
        return None
    except NotADirectoryError:
        raise _foreign(folder) from None
    except OSError as error:
        raise StoreError(f"Cannot open the store {folder}: {error.strerror}.") from None
    if names <= HARMLESS:
        return None
    manifest = _parsed(content)
    if not isinstance(version := manifest.pop("simgraph_format", None), int):
        if {LOCK, TABLES} <= names or b"simgraph_format" in (content or b""):
            raise damaged(folder, f"{MANIFEST} {'is missing' if content is None else 'cannot be read'}")
        raise _foreign(folder)
    if version > FORMAT:
        raise StoreError(
            f"The store {folder} has format {version}, from a newer simgraph; "
            f"this one reads up to format {FORMAT}. Upgrade simgraph."
        )
    if version < 1 or manifest.pop("crc32", None) != _checksum(manifest):
        raise damaged(folder, f"{MANIFEST} is not as it was written")
    return manifest


def swap_manifest(folder: Path, manifest: Manifest) -> None:
    with (folder / PENDING).open("w", encoding="utf-8") as file:
        json.dump({"simgraph_format": FORMAT, "crc32": _checksum(manifest), **manifest}, file, indent=1)
        file.flush()
        os.fsync(file.fileno())
    (folder / PENDING).replace(folder / MANIFEST)
    sync_folder(folder)


def sync_folder(folder: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def damaged(folder: Path, cause: str) -> StoreError:
    return StoreError(f"The store {folder} is damaged: {cause}. Restore it, or load into a new folder.")


def _foreign(folder: Path) -> StoreError:
    return StoreError(f"{folder} is not a simgraph store. Give --store a new or empty folder.")


def _parsed(content: bytes | None) -> Manifest:
    try:
        parsed = json.loads(content or b"")
    except (ValueError, RecursionError):
        return {}
    return parsed if isinstance(parsed, dict) else {}


def _checksum(manifest: Manifest) -> int:
    """Over the content, so that a tool that changes the line ends does no damage."""
    return zlib.crc32(json.dumps(manifest).encode())
