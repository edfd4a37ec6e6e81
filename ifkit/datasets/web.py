"""Ask a web server for files: over a few kept connections, and with patience."""

import hashlib
import io
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import BinaryIO

import requests
from requests.adapters import HTTPAdapter
from requests.exceptions import ChunkedEncodingError
from urllib3 import BaseHTTPResponse, Retry

from ifkit._base.progress import progress

CONNECTIONS = 4
SILENCE_SECONDS = 30
LONGEST_PAUSE_SECONDS = 600
TRIES_OF_A_CUT_FILE = 3


class Backoff(Retry):
    """Wait as long as `Retry-After` asks, or stop if that is too long to sit out."""

    def get_retry_after(self, response: BaseHTTPResponse) -> float | None:
        seconds = super().get_retry_after(response)
        if seconds and seconds > LONGEST_PAUSE_SECONDS:
            response.close()
            raise OSError(f"the server asks for a pause of {seconds / 60:.0f} minutes")
        return seconds


# A busy server that names no time gets 0, 2, 4, ... 64 seconds. Being offline is
# found out in two.
BACKOFF = Backoff(
    total=7,
    connect=2,
    read=2,
    other=0,
    backoff_factor=1,
    status_forcelist=(408, 429, 500, 502, 503, 504),
    raise_on_status=False,
)


def contents(wanted: Sequence[tuple[str, str]]) -> Generator[bytes]:
    """Yield the bytes of small files in order, given each one's URL and SHA-256."""

    def get(url_and_sha256: tuple[str, str]) -> bytes:
        file = io.BytesIO()
        _download(session, *url_and_sha256, file)
        return file.getvalue()

    # Unlike an executor, this pool lets Ctrl-C through while a thread sits out a pause.
    with _session() as session, ThreadPool(CONNECTIONS) as pool:
        yield from pool.imap(get, wanted)


def save(url: str, sha256: str, path: Path) -> None:
    """Download one large file to `path`."""
    bar = progress(None, path.name, "B", unit_scale=True)
    with _session() as session, path.open("wb") as file, bar:

        def show(total: int | None) -> None:
            bar.total = total
            bar.update(file.tell() - bar.n)

        _download(session, url, sha256, file, show)


def _session() -> requests.Session:
    session = requests.Session()
    for scheme in ("http://", "https://"):
        session.mount(scheme, HTTPAdapter(max_retries=BACKOFF))
    return session


def _download(
    session: requests.Session,
    url: str,
    sha256: str,
    file: BinaryIO,
    show: Callable[[int | None], None] = lambda total: None,
) -> None:
    """Write the bytes at `url` into `file`, or raise an `OSError` that says why not."""
    # urllib3 repeats a request only until the answer begins, hence this loop.
    for _ in range(TRIES_OF_A_CUT_FILE):
        file.seek(0)
        file.truncate()
        digest = hashlib.sha256()
        with (
            _ask(session, url) as response,
            suppress(ChunkedEncodingError, requests.ConnectionError),
        ):
            for piece in response.iter_content(2**16):
                file.write(piece)
                digest.update(piece)
                show(int(response.headers.get("Content-Length", 0)) or None)
        if digest.hexdigest() == sha256:
            return
    raise OSError(f"could not get {url}: it arrives cut short, or with other bytes")


def _ask(session: requests.Session, url: str) -> requests.Response:
    try:
        response = session.get(url, stream=True, timeout=SILENCE_SECONDS)
    except requests.RequestException as error:
        raise OSError(f"could not get {url}: {error}") from error
    if not response.ok:
        response.close()
        raise OSError(f"could not get {url}: {response.status_code} {response.reason}")
    return response
