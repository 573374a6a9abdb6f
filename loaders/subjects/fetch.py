"""Fetches pages politely: by robots.txt, one at a time, with pauses, and each at most once a day."""

from __future__ import annotations

import codecs
import hashlib
import os
import time
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple, Self, TypeVar

import httpx
from platformdirs import user_cache_path
from protego import Protego

from ...graph.errors import DataError
from .pages import check_size

AGENT = "simgraph"
PAUSE_SECONDS = 1.0
LONGEST_PAUSE_SECONDS = 120
SILENCE_SECONDS = 10.0
PAGE_SECONDS = 30.0
MAX_REDIRECTS = 5
CACHE_SECONDS = 24 * 3600

T = TypeVar("T")


class _Answer(NamedTuple):
    response: httpx.Response
    body: bytes


class Fetcher:
    def __init__(self) -> None:
        self.folder = user_cache_path(AGENT) / "pages"
        self.from_cache = 0
        self._robots: dict[httpx.URL, Protego] = {}
        self._last_request: dict[str, float] = {}
        headers = {"User-Agent": f"{AGENT}/{version(AGENT)}", "Accept-Encoding": "identity"}
        self._client = httpx.Client(headers=headers, timeout=SILENCE_SECONDS)

    def __enter__(self) -> Self:
        for path in self.folder.glob("*.html"):
            with suppress(OSError):
                if time.time() - path.stat().st_mtime > CACHE_SECONDS:
                    path.unlink()
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def read(self, address: str, parse: Callable[[bytes], T]) -> T:
        """The parsed page. Only a page that could be parsed is kept in the cache."""
        url = _checked(address)
        path = self.folder / f"{hashlib.sha256(str(url).encode()).hexdigest()}.html"
        with suppress(OSError):
            page = parse(path.read_bytes())
            self.from_cache += 1
            return page
        response, body = self._follow(url, obey_robots=True)
        if response.status_code != 200:
            raise DataError(
                f"{address}: the server answered {response.status_code} {response.reason_phrase}."
            )
        if response.charset_encoding:  # The mark makes the server's word outrank the page's own.
            body = (
                codecs.BOM_UTF8
                + body.decode(response.encoding or "utf-8", "replace").lstrip("\ufeff").encode()
            )
        page = parse(body)
        if "no-store" not in response.headers.get("Cache-Control", ""):
            self._keep(path, body)
        return page

    def _keep(self, path: Path, body: bytes) -> None:
        with suppress(OSError):  # A cache that cannot be written is no reason to fail.
            self.folder.mkdir(parents=True, exist_ok=True)
            pending = path.with_name(f"{os.getpid()}.html")
            pending.write_bytes(body)
            pending.replace(path)

    def _follow(self, start: httpx.URL, obey_robots: bool) -> _Answer:
        """Each step of a redirect must stay on the host, and be allowed like the first."""
        url = start
        for _ in range(MAX_REDIRECTS + 1):
            self._wait(url, self._pause_if_allowed(url) if obey_robots else PAUSE_SECONDS)
            answer = self._get(url)
            if answer.response.next_request is None:
                return answer
            url = answer.response.next_request.url
            if url.host != start.host or url.scheme not in ("http", "https"):
                raise DataError(
                    f"{start} redirects to another site, {url}. Name that address if you mean it."
                )
        raise DataError(f"{start} redirects more than {MAX_REDIRECTS} times.")

    def _pause_if_allowed(self, url: httpx.URL) -> float:
        address = url.join("/robots.txt")
        if address not in self._robots:
            self._robots[address] = self._read_robots(address)
        robots = self._robots[address]
        if not robots.can_fetch(str(url), AGENT):
            raise DataError(
                f"{url}: the site's robots.txt does not allow fetching it. Load a saved page instead."
            )
        rate = robots.request_rate(AGENT)
        pause = max(
            PAUSE_SECONDS, robots.crawl_delay(AGENT) or 0, rate.seconds / (rate.requests or 1) if rate else 0
        )
        if pause > LONGEST_PAUSE_SECONDS:
            raise DataError(f"{address} asks for {pause:g} s between pages. Load saved pages instead.")
        return pause

    def _read_robots(self, address: httpx.URL) -> Protego:
        """A site without the file allows everything; one that withholds it or fails, nothing."""
        response, body = self._follow(address, obey_robots=False)
        if response.status_code in (401, 403, 429) or response.is_server_error:
            raise DataError(
                f"{address}: the server answered {response.status_code}, so nothing is fetched from it."
            )
        return Protego.parse(body.decode("utf-8-sig", "replace"))

    def _wait(self, url: httpx.URL, pause: float) -> None:
        if url.host in self._last_request:
            time.sleep(max(0.0, self._last_request[url.host] + pause - time.monotonic()))

    def _get(self, url: httpx.URL) -> _Answer:
        body, deadline = bytearray(), time.monotonic() + PAGE_SECONDS
        try:
            with self._client.stream("GET", url) as response:
                for block in response.iter_bytes() if response.is_success else ():
                    body += block
                    check_size(len(body), str(url))
                    if time.monotonic() > deadline:
                        raise httpx.ReadTimeout("")
        except httpx.TimeoutException:
            raise DataError(f"{url}: the server did not answer in time.") from None
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            raise DataError(f"{url} cannot be fetched: {error}.") from None
        finally:
            self._last_request[url.host] = time.monotonic()
        return _Answer(response, bytes(body))


def _checked(address: str) -> httpx.URL:
    try:
        url = httpx.URL(address).copy_with(fragment=None)
    except httpx.InvalidURL as error:
        raise DataError(f"A page's address is malformed: {error}.") from None
    if url.userinfo:
        raise DataError(
            f"The address at {url.host} holds a login. Only public pages are fetched: save this one."
        )
    if url.scheme not in ("http", "https") or not url.host:
        raise DataError(f"{address} is not an http:// or https:// address.")
    return url
