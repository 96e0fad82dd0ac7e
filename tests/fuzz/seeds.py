"""Inputs that use most of each parser's syntax, and changes to them that keep their structure."""

import gzip
import json
import re
import zlib
from collections import defaultdict
from pathlib import Path

from documents.pdfs import lines, text
from endpoints.samples import SAMPLES

SAVED = Path(__file__).parents[1] / "core" / "saved"
HTML = """\
<!doctype html><html lang=en><head><title>A | B</title><base href="/x/">
<meta charset=utf-8><meta property="og:title" content="A">
<meta http-equiv=refresh content="9;url=/">
<meta name=date content="2024-05-01T10:00+02:00"><link rel=canonical href="//example.com/a">
<script type="application/ld+json">{"@graph":[{"@type":"Article","author":[{"name":"Ann"}],
"datePublished":"1 May 2024","isAccessibleForFree":false,"articleBody":"Text."}]}</script>
<style>.x,#y{display:none}</style></head><body><nav><a href=/>Home</a></nav><main><h1>A</h1>
<p class=byline>By Ann, <time datetime=2024-05-01>May 1, 2024</time></p><p style="opacity:0">x</p>
<p>One <b>two <i>three</i></b><sup><a href=#n>1</a></sup> <code>`x`</code><br><s>y</s> &amp; z.</p>
<ol start=3 reversed><li value=2>a<ul><li>b</ul></ol><blockquote>q</blockquote><dl><dt>a<dd>b</dl>
<table><caption>c</caption><tr><th colspan=2>h<tr><td rowspan=2>a<td>b|c<tr><td>d</table>
<pre class=language-c><span class=lineno>1</span>int x;</pre>
<details><summary>s</summary>t</details>
<math display=block><mfrac><mi>x</mi><msup><mn>2</mn><mo>+</mo></msup></mfrac></math>
<svg><g data-mml-node=math><g data-mml-node=msubsup><g data-mml-node=mi transform="translate(1,2)">
<use data-c=1D465 /></g><g data-mml-node=mo><svg></svg></g></g></g></svg><q>1<sub>2</sub></q>
<mjx-container><mjx-math><mjx-mroot><mjx-over><mjx-mi><mjx-c class=mjx-c33></mjx-container>
<code><a class=__cf_email__ data-cfemail=2d5f48>e</a></code><div role=dialog><h2>A</h2></div>
<i id=afph0></i><div id=af0 style=display:none>late</div><div role=table><p role=row><b role=cell>
</div><figure><img src=a.png srcset="a.png 2x, b.png 3x" alt=p><figcaption>f</figcaption></figure>
<div><span>$1</span><small>50</small>2<sup><i>n</i>-1</sup><div style=display:inline>a</div>b</div>
<div><h2>Kommentare (1)</h2><x-a>c</x-a>d<a rel=next href=?page=2>e</a></div>
<table><thead><tr><th>a<th>b</table><table><tr><td>1<td colspan=2>2</table><p>Code:</p>
<textarea readonly>x</textarea><ol><li><p>1<p>a<li><p>2<ul><li><ul><li>b</ul></ul></ol>
<b class=count data-to=9>0</b><span class=sr-only>/</span><span class=cents>50</span>
<div class=ingredients><p>We use cookies.</p><input type=email><button>b</button></div>
<script type=application/ld+json>{"step":[{"text":"One two three"}],"wordCount":9}</script>
<table><tr><th>a<th>b<tr><td hidden>c<td><table><tr><td>d<td>e</table></table><button>Copy</button>
<p>Run:</p><input readonly value=x><p style=font-family:courier>a<br>&nbsp; b<span class=br></span>
<p>a<i role=img aria-label=4/5></i><div><a href=/b>Another story title</a>Log in to read this</div>
<template shadowrootmode=open><slot></slot></template>
<p id=n>Subscribe to keep reading.</p></main>"""
SHELL = """\
<div id=root></div><noscript>Enable JavaScript</noscript>
<form><input type=password></form>
<script id=__NEXT_DATA__ type=application/json>{"props":{"post":{"title":"A","body":"<p>B</p>"}}}
</script><script>window.__STATE__ = JSON.parse('{"a":"\\u0041"}'); location.href = "/b";
self.__next_f.push([1,"1:T5,hello"]);$RC("B:0","S:0")</script>
<div hidden id="S:0"><p>a</p></div>"""
MARKDOWN = """\
---\ntitle: A\n---\n# A *b* #\n\nc\n===\n\n> - [ ] **d** `e` ~~f~~ [g](<h> "i") ![j][k]
\n[k]: /l\n[^1]: m\n\n1. n\n\n```py\no\n```\n\n| p | q |\n|:-|-:|\n| $x_1$ | $$\\a$$ |\n
<details><!-- r --><h2>s</h2><pre>t</pre></details> <https://u> \\* &amp; Vec<T>\n~~~\n    v\n"""
RST = """=====\nA\n=====\n\nb\n---\n\n- c ``d`` `e <f>`_ g_ |h| :i:`j` `k`__::\n\n    l\n\n#. m\n
.. _g: https://n\n.. |h| replace:: o\n.. code:: py\n   :p: q\n\n   r\n\n.. image:: s\n   :alt: t
.. note:: u\n.. [1] v\n\n:w: x\n\n+--+\n|y |\n+--+\n\n>>> z\n"""
RSS = """\
<?xml version="1.0"?><!DOCTYPE rss [<!ENTITY a "b">]><rss><channel><title>A &nbsp;&#65;</title>
<author>a@b (C)</author><item><title>&lt;b>D&lt;/b></title><link>/e</link><guid>f</guid><!-- g -->
<pubDate>Wed, 01 May 2024 10:00:00 +0200</pubDate><enclosure url="h"/><description><p>i<br></p>
</description><content:encoded><![CDATA[<h1>j</h1>]]></content:encoded></item></channel></rss>"""
ATOM = """\
<feed xmlns="http://www.w3.org/2005/Atom" xml:base="/a/"><entry><title type="html">b</title>
<link href="c"/><author><name>d</name></author><updated>2024-05-01T10:00:00Z</updated>
<content type="xhtml"><div><p>e</p></div></content></entry></feed>"""
JSON_FEED = """\
{"version":"https://jsonfeed.org/version/1.1","authors":[{"name":"a"}],"items":[
{"id":"1","url":"/b","content_html":"<p>c</p>","date_published":"2024",
"attachments":[{"url":"d"}]}]}"""
MEDIA = """\
https://vimeo.com/1\0{"title":"A","duration":61.5,"upload_date":"20240501","language":"en",
"chapters":[{"title":"b","start_time":1}],"entries":[{"url":"c","title":"d"}],"playlist_count":3,
"subtitles":{"en":[{"ext":"json3","url":"https://example.com/e"}]}}\0"""
PDF = [
    text("A title", size=18, face="bold"),
    *lines(["A line that is long enough, and bro-", "ken. It ends.", "", "1. One", "- Two"], y=660),
    *lines(["The second column has words, too,", "and more of them . . . . . 7"], x=330, y=660),
    *(text("int x;", y=500, face="mono"), text("Draft", turn="0 1 -1 0"), text("3", y=30)),
]
EVENTS = '{"events":[{"tStartMs":1000,"segs":[{"utf8":"a b."}]}]}'


def _conversation(sample):
    bodies = (each[1] if isinstance(each, tuple) else each for each in sample.answers.values())
    texts = (each if isinstance(each, str | bytes) else json.dumps(each) for each in bodies)
    return b"\0".join(map(_bytes, [sample.url, *texts]))


def _bytes(value):
    return value if isinstance(value, bytes) else value.encode()


_TEXTS = {
    "body": [
        *(f"\0{HTML}", f"\0{SHELL}", f"\x02{MARKDOWN}", f"\x0a{MARKDOWN}", f"\x04{JSON_FEED}"),
        *(f"\x05{RSS}", f"\x05{ATOM}", '\x03sep=;\nA\na;b\n"c""\n";1,5\n', "\x01a\x1b[1m\r\n"),
    ],
    "html": [HTML, SHELL],
    "url": ["[a](https://u:p@é.example:80/b;sid=1?token=c&amp;d=%3Fkey%3De#f=eyJ) http://[::1]/g"],
    "headers": [
        'a="b/c.d"; Domain=.example.com; Path=/; Max-Age=5; Expires=Wed, 01 May 2034 10:00:00 GMT',
        *("Wed, 01 May 2034 10:00:00 GMT", "2034-05-01T10:00:00Z", "1.5", "/a?token=b%20c"),
    ],
    "encoding": [gzip.compress(b"ab" * 99) * 2, gzip.compress(zlib.compress(b"a")), b"(\xb5/\xfd"],
    "saved": [path.read_bytes() for path in sorted(SAVED.iterdir())],
    "endpoint": [*map(_conversation, SAMPLES.values()), MEDIA + EVENTS],
    "markdown": [MARKDOWN],
    "rst": [RST],
    "captions": [
        EVENTS,
        "WEBVTT\n\n1\n01:00:01.000 --> 00:02,000\n<v A>b<00:01.500><c> &amp;</c>\n",
    ],
    "oembed": [
        '{"type":"photo","version":"1.0","title":"a","url":"https://b","html":"<p>c</p>"}',
        "<oembed><type>rich</type><title>a</title><html>&lt;p>b</html></oembed>",
    ],
    "robots": [
        "User-agent: *\nDisallow: /*a*$\nAllow: /%41?\nCrawl-delay: 1\nRequest-rate: 1/5s #"
    ],
    "url_list": ['A\nname;url\n"a";https://b\n', "# a\n- [b](https://c) 'https://d', e\tf # g\n"],
    "sections": [MARKDOWN],
    "pdf": ["\n".join(PDF)],
}
SEEDS = {target: [*map(_bytes, texts)] for target, texts in _TEXTS.items()}

_DEEP = "\0deep"
_ODD = [
    *(None, True, 0, -1, 2**70, 1e308, float("nan"), float("inf"), "", " ", "0", "9" * 5000),
    *("\ud83d", "\x1b[2J", "<", "http://[", "../..", "٣", "²", [], {}, [None], [[]], [{}], _DEEP),
]


def recorded(folder):
    """For the `endpoint` target: each recorded page's answers."""
    pages = defaultdict(list)
    for entry in json.loads((folder / "index.json").read_text()):
        if entry["page_url"] and len(body := (folder / entry["file"]).read_bytes()) < 60_000:
            pages[entry["page_url"]].append(body)
    return [b"\0".join([url.encode(), *bodies]) for url, bodies in pages.items()]


def pieces(data):
    return re.findall(rb"</?\w+>|\w+|\s+|.", data, re.S)


def spliced(data, seeds, chance):
    """With a few pieces of a seed put in."""
    donor, at = pieces(chance.choice(seeds)), chance.randint(0, len(data))
    start = chance.randrange(len(donor))
    return data[:at] + b"".join(donor[start : start + chance.randint(1, 12)]) + data[at:]


def reshaped(data, _seeds, chance):
    """With one JSON value dropped, odd, swapped for another, or nested deep in its own parent."""
    bodies = data.split(b"\0")
    at = chance.randrange(len(bodies))
    try:
        places = [*_places(root := [json.loads(bodies[at])])]
        parent, key = chance.choice(places)
        other, other_key = chance.choice(places)
        parent[key] = chance.choice([*_ODD, *[json.loads(json.dumps(other[other_key]))] * 8])
        if parent is not root and chance.random() < 0.15:
            del parent[key]
        written, mark = json.dumps(root[0]), json.dumps(_DEEP)
        if mark in written:
            ancestor = chance.choice([each for each, _ in places if mark in json.dumps(each)])
            opening, _, closing = json.dumps(ancestor).partition(mark)
            written = written.replace(mark, f"{opening * 1200}null{closing * 1200}", 1)
    except (ValueError, RecursionError):
        return None
    return b"\0".join([*bodies[:at], written.encode(), *bodies[at + 1 :]])


def _places(value):
    for key in range(len(value)) if isinstance(value, list) else value:
        yield value, key
        if isinstance(value[key], list | dict):
            yield from _places(value[key])
