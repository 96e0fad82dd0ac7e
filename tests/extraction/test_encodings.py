import re

import pytest

from adaptive_fetch import extract
from adaptive_fetch.extraction.html import decode, read_html
from support.pages import article

KOREAN = "밀물 때 바닷물을 가두었다가 썰물 때 내보내어 물레방아를 돌렸다."
CLEAN = article(extra="<p>The café’s flour costs 5 € &amp; more.</p><pre>a\n  b</pre>")


@pytest.mark.parametrize(
    "variant",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.encode("utf-16"),
        b"\xfe\xff" + CLEAN.encode("utf-16-be"),
        re.sub(r"</?\w+", lambda tag: tag[0].upper(), CLEAN),
        CLEAN.encode("ascii", "xmlcharrefreplace"),
        CLEAN.replace("é", "&eacute;").replace("€", "&euro;"),
        bytearray(CLEAN.encode()),
    ],
    ids=range(10),
)
def test_a_page_as_people_save_it_gives_the_same_text(variant):
    assert "café’s flour costs 5 € & more" in extract(CLEAN).content
    assert extract(variant) == extract(CLEAN)


@pytest.mark.parametrize(
    ("meta", "charset"),
    [("", "utf-8"), ("<meta charset=utf-8>", None), ("", None), ("", "utf8mb4"), ("", "\0\udc80")],
)
def test_korean_after_a_long_script(meta, charset):
    page = f"<script>{'var a = 1;' * 5000}</script>{meta}<p>{KOREAN}</p>"
    assert read_html(page.encode(), charset=charset).content == KOREAN


@pytest.mark.parametrize(
    ("text", "codec", "label"),
    [
        ("朱镕基参观了潮汐磨坊。", "gbk", "gb2312"),
        (KOREAN, "euc-kr", "EUC-KR"),
        (KOREAN, "euc-kr", None),
    ],
)
def test_legacy_encodings(text, codec, label):
    assert read_html(f"<p>{text}</p>".encode(codec), charset=label).content == text
    assert decode(text.encode(codec), label) == text


def test_one_bad_byte_is_one_replacement_character():
    body = KOREAN.encode() + b"\xff" + KOREAN.encode()
    assert read_html(b"<p>" + body, charset="utf-8").content == f"{KOREAN}\ufffd{KOREAN}"
    assert decode(body, "utf-8") == f"{KOREAN}\ufffd{KOREAN}"


def test_a_byte_order_mark_outranks_the_label():
    assert (
        decode("é".encode("utf-16"), "latin1") == decode("é".encode("utf-8-sig"), "latin1") == "é"
    )


@pytest.mark.parametrize("format", ["markdown", "text"])
def test_no_control_character_or_lone_surrogate_comes_through(format):
    dirt = "\0\x1b\x07\x9b\ud800&#27;"
    page = (
        f"<title>a{dirt}b</title><p>c{dirt}d <a href='/e{dirt}'>f{dirt}</a>"
        f"<img src=g{dirt} alt=h{dirt}>"
        f"<code>i{dirt}</code></p><pre>j{dirt}k</pre><math>{dirt}</math>"
    )
    result = extract(page, "https://example.com/", format, whole_page=True)
    assert "cd" in result.content
    assert (result.title + result.content).replace("\n", "").isprintable()
