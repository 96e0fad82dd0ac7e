"""What a body is. Its first bytes decide; the Content-Type counts only where they cannot."""

import re
from typing import Literal

from adaptive_fetch.contract.reasons import FetchError

MARKDOWN_SUFFIXES = ("md", "markdown", "mdx")

_HEAD = 2048
_CHARSET = re.compile(r"""charset\s*=\s*["']?([^\s"';,]+)""")
_HTML_TYPES = ("text/html", "application/xhtml+xml")
# Byte-order marks, an XML declaration and comments may stand before the first tag.
_FIRST_TAG = re.compile(
    rb"(?:\xef\xbb\xbf|\s|<\?[^<>]*>|<!--.*?-->)*+<(?:!doctype\s+)?([a-z][\w:.-]*)", re.I | re.S
)
_HTML_STARTS = {b"html", b"head", b"body"}
_HTML_TAGS = _HTML_STARTS | {*b"a b br center div font h1 h2 iframe link main meta p".split()}
_HTML_TAGS |= {*b"article script section span style table title ul".split()}
_HTML_INSIDE = re.compile(rb"<(?:html|div|p|h[1-6]|script|meta|a)[\s>]|/1999/xhtml", re.I)
_REFUSES = re.compile(rb"(?is)(?=.{,500}\Z).*(?:error|denied|forbidden|log ?in)")
_FEED_ROOTS = {b"rss", b"feed", b"rdf:rdf"}
_CONTROLS = bytes([*range(9), *range(14, 27), *range(28, 32)])
_SIGNATURES = {
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|BM....\0\0\0\0"
    rb"|\0\0\x01\0|\0...ftyp(avi[fs]|hei[cx]|mif1)",
    "audio or video": rb"\0...ftyp|RIFF....(WAVE|AVI )|ID3[\x02-\x04]|OggS\0|fLaC\0|\x1aE\xdf\xa3",
    "an office document or an e-book": rb"\xd0\xcf\x11\xe0|\{\\rtf"
    rb"|PK\x03\x04.{26}(\[Content_Types\]|mimetype|_rels/|docProps/|word/|xl/|ppt/)",
    "an archive": rb"PK(\x03\x04|\x05\x06)|\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a"
    rb"|\x28\xb5\x2f\xfd|!<arch>\n|.{257}ustar[\0 ]",
    "a font": rb"wOF[F2](\0|OTTO)|OTTO\0|\0\x01\0\0\0",
    "a program": rb"\x7fELF|MZ.\0|\0asm|\xcf\xfa\xed\xfe",
    "PostScript": rb"%!PS",
}


def split_content_type(header: str | None) -> tuple[str, str | None]:
    """The media type and the charset."""
    media_type, _, parameters = (header or "").lower().partition(";")
    charset = _CHARSET.search(parameters)
    return media_type.partition(",")[0].strip(), charset[1] if charset else None


def suffix_of(url: str) -> str:
    return re.split("[?#]", url)[0].rpartition(".")[2].lower()


def sniff(
    body: bytes, media_type: str, charset: str | None, url: str = ""
) -> Literal["html", "pdf", "text", "xml"]:
    """Raises FetchError for an image, an archive or any other binary file."""
    head = body[:_HEAD].removeprefix(b"\xef\xbb\xbf")
    if head.startswith((b"\xff\xfe", b"\xfe\xff")) or (b"\0" in head and "16" in (charset or "")):
        from adaptive_fetch.extraction.html import decode  # No request need wait for the parser.

        head = decode(head, charset).encode()
    tag = found[1].lower() if (found := _FIRST_TAG.match(head)) else b""
    if _is_xml(head, tag, media_type):
        return "xml"
    if tag in _HTML_STARTS:
        return "html"
    if _is_pdf(head, body):
        return "pdf"
    labelled_html = media_type in _HTML_TYPES
    if tag == b"svg" and not labelled_html:
        raise FetchError("unsupported_type", "it is an image")
    if not tag:
        _refuse_binary(head, media_type)
    if suffix_of(url) in MARKDOWN_SUFFIXES:
        return "text"
    if labelled_html:  # The default of many servers, also for JSON, CSV and feeds.
        first_line = head.lstrip().partition(b"\n")[0]
        has_a_tag = first_line[:1] == b"<" or b">" in first_line.partition(b"<")[2]
        is_data = tag in _FEED_ROOTS or first_line[:1] in (b"{", b"[") or not has_a_tag
        return "text" if is_data else "html"
    # Markdown may begin with a tag, and XML may use any name.
    vague = not media_type.startswith("text/") and "xml" not in media_type
    return "html" if vague and tag in _HTML_TAGS and not head.startswith(b"<?xml") else "text"


def _is_xml(head: bytes, root: bytes, media_type: str) -> bool:
    """XML that would pass for HTML: by its root's name, or by a server's default label."""
    declared = head.lstrip().startswith(b"<?xml version")
    if media_type in _HTML_TYPES:
        # A short one may be a server's refusal, and only a page is judged by its words.
        suspect = declared and root not in {b"", b"svg", *_HTML_TAGS} and not _REFUSES.match(head)
    else:
        suspect = root in (b"head", b"body") and (declared or media_type.endswith("xml"))
    return suspect and not _HTML_INSIDE.search(head)


def may_be_pdf(start: bytes) -> bool:
    """A first guess, for what must be settled before the body is whole or read."""
    return b"%PDF-" in start[:1024]


def _is_pdf(head: bytes, body: bytes) -> bool:
    """Readers allow a little rubbish before the signature, but a text may also just quote it."""
    before, signature, _ = head[:1024].partition(b"%PDF-")
    if not signature:
        return False
    return not before.strip(b"\xef\xbb\xbf \t\r\n\0") or (
        not before.startswith(b"PK") and body[-64:].rstrip().endswith(b"%%EOF")
    )


def _refuse_binary(head: bytes, media_type: str) -> None:
    for name, signature in _SIGNATURES.items():
        if re.match(signature, head, re.S):
            raise FetchError("unsupported_type", f"it is {name}")
    # A tenth of random bytes are control codes. A text may have a stray one.
    controls = len(head) - len(head.translate(None, _CONTROLS))
    if controls > 3 + len(head) / 32 and not (media_type in _HTML_TYPES and b"</" in head):
        if media_type == "application/pdf":
            raise FetchError("broken_pdf", "it does not begin as a PDF does")
        raise FetchError("unsupported_type", "it is binary data")
    if controls and media_type.startswith(("image/", "audio/", "video/", "font/")):
        raise FetchError("unsupported_type", "it is a media file")
