"""The parts of training that need neither the corpus nor torch."""

from random import Random

import numpy as np

from adaptive_fetch import extract
from adaptive_fetch.extraction.html import convert, model, parse
from adaptive_fetch.extraction.html.walk import walk
from support.pages import PARAGRAPHS
from training import labels
from training.corpus import Labelled
from training.generated import generate


def outline(html):
    document = parse(html)
    return walk(document, document)


def test_each_labelled_word_is_claimed_once():
    teaser = " ".join(PARAGRAPHS[0].split()[:8])
    page = outline(f"<p>{teaser}<p>Home<h2>Gates</h2><p>{PARAGRAPHS[0]}<p>{PARAGRAPHS[1]}")
    target = labels.from_text(page, f"Gates\n{PARAGRAPHS[0]}")
    assert target.tolist() == [0, 0, 1, 1, 0]


def test_snippets_are_sure_and_what_lies_between_them_is_likely():
    page = outline("<div><p>one two<p>three<p>four five</div><p>Imprint")
    target, trust = labels.from_snippets(page, {"with": ["one", "five"], "without": ["Imprint"]})
    assert target.tolist() == [1, 1, 1, 0]
    assert trust[0] == trust[2] == trust[3] == 1 > trust[1] > 0


def test_the_hosts_of_one_site_share_a_fold():
    urls = ["https://example.com/a", "https://blog.example.com/", "https://www.example.co.uk/"]
    assert {Labelled("wcxb", b"", {"url": url}).site for url in urls} == {"example"}


def test_the_model_is_small_plain_data():
    data = model.FILE.read_bytes()
    assert len(data) < 2_000_000
    arrays = model.from_bytes(data)
    assert model.to_bytes(arrays) == data
    assert (np.diff(arrays["calibration"]) >= 0).all()


def test_generated_pages_that_the_model_has_not_seen_lose_almost_no_text():
    random, words = Random("unseen"), " ".join(PARAGRAPHS).lower().split()
    whole = 0
    for _ in range(200):
        html, content = generate(random, words)
        got = " ".join(extract(html, format="text").content.split())
        lines = convert(content, format="text").split("\n")
        whole += all(" ".join(line.split()) in got for line in lines)
    assert whole >= 190
