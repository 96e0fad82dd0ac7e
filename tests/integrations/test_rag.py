"""docs/examples/rag.py, on a real Chroma store."""

import runpy
import sys
from pathlib import Path

import pytest

from support.pages import CHALLENGE, PARAGRAPHS, TITLE, article
from support.server import LOCAL

EXAMPLE = str(Path(__file__).parents[2] / "docs" / "examples" / "rag.py")


@pytest.mark.skipif(sys.version_info >= (3, 15), reason="Chroma cannot be installed there yet")
def test_the_index_holds_only_content_and_indexing_again_replaces_it(
    site, tmp_path, monkeypatch, capsys
):
    urls = [site.add("/mills", article()), site.add("/wall", CHALLENGE)]
    question = "Why did steam engines make the trade unprofitable?"
    flags = ["--store", str(tmp_path), "--allow-host", site.host]
    monkeypatch.setattr(sys, "argv", [EXAMPLE, question, urls[0], *flags])
    example = runpy.run_path(EXAMPLE, run_name="__main__")
    heading, best = capsys.readouterr().out.split(f"\n{TITLE} (")[0].split("\n", 1)
    assert heading == f"{TITLE} ({urls[0]})"
    assert PARAGRAPHS[4] in best

    store, index = example["store"], example["index"]
    before = store.get()
    assert [failure.url for failure in index(store, urls, **LOCAL)] == urls[1:]
    assert sorted(store.get()["ids"]) == sorted(before["ids"])
    text = " ".join(store.get()["documents"])
    assert all(paragraph in text for paragraph in PARAGRAPHS)
    assert "About us" not in text
    assert "Checking your browser" not in text

    site.add("/mills", article(paragraphs=PARAGRAPHS[:3]))
    index(store, urls[:1], **LOCAL)
    assert PARAGRAPHS[4] not in " ".join(store.get()["documents"])
    assert 0 < len(store.get()["ids"]) < len(before["ids"])
