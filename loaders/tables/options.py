"""What a user can say about a file where its content leaves a doubt."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ...graph.errors import SettingsError


@dataclass(frozen=True)
class ReadOptions:
    """Each is worked out from the file unless it is given."""

    encoding: str | None = None
    delimiter: str | None = None
    header: bool | None = None
    # The decimal mark: "." or ",".
    decimal: str | None = None
    # As in strptime: "%d/%m/%Y".
    date_format: str | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise SettingsError(f"--decimal is . or , and not '{self.decimal}'.")
        if self.delimiter in ("tab", r"\t"):
            object.__setattr__(self, "delimiter", "\t")
        if self.delimiter not in (None, "::", *map(chr, range(32, 127)), "\t") or self.delimiter == '"':
            raise SettingsError(f"--delimiter is one ASCII character, :: or tab, and not '{self.delimiter}'.")
        try:
            "a".encode(self.encoding or "utf-8")
        except (LookupError, UnicodeError):
            raise SettingsError(f"--encoding: '{self.encoding}' is not a known text encoding.") from None

    def for_side_file(self) -> ReadOptions:
        """How the data is spelled holds for all files of a load; how it is laid out, for the main one."""
        return replace(self, delimiter=None, header=None, sheet=None)
