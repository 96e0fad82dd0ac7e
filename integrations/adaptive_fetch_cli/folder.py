"""One file for each page, under a name that is safe on any system and the same in every run."""

import hashlib
import re
from pathlib import Path
from urllib.parse import unquote

from adaptive_fetch import Result, redact

_LONGEST_STEM = 100  # In bytes. Most file systems allow 255 for a name.


def file_stem(url: str) -> str:
    shown = redact(url, is_url=True)
    readable = unquote(shown.partition("://")[2] or shown)
    # With no dot in it, a name cannot climb out, hide, or be a Windows device such as `con.com`.
    words = re.sub(r"[\W_]+", "-", readable.lower()).encode()[:_LONGEST_STEM]
    # The digest tells apart what the words do not: case, punctuation and redacted values.
    digest = hashlib.sha256(url.strip().encode()).hexdigest()[:12]
    return f"{words.decode(errors='ignore').strip('-') or 'page'}-{digest}"


def save(folder: Path, result: Result, text: str, suffix: str) -> Path:
    path = folder / f"{file_stem(result.url)}{suffix}"
    # A full disk must not leave half a page in place of the last run's.
    partial = path.with_suffix(".part")
    try:
        partial.write_bytes(text.encode())
        return partial.replace(path)
    except BaseException:
        partial.unlink(missing_ok=True)
        raise
