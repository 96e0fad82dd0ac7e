"""What an API gives only in part is followed up, or else the result says so."""

import pytest

from adaptive_fetch.endpoints.captions import transcript
from endpoints.samples import BLUESKY, REDDIT, REPO, SAMPLES, atom, bluesky_post, read, toot

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


def chain(start, last, levels=6):
    """Bluesky's answer for one post of a thread in which each post answers the one before."""
    uri = f"at://ann.example.com/app.bsky.feed.post/3k{start or ''}"
    node = {"post": bluesky_post("ann", f"Post {start}.", uri=uri, replyCount=int(start < last))}
    return node | (
        {"replies": [chain(start + 1, last, levels - 1)]} if levels and start < last else {}
    )


@pytest.mark.parametrize(("last", "given", "reason"), [(66, 66, "ok"), (67, 66, "partial")])
async def test_a_bluesky_thread_is_followed_below_the_first_answer(last, given, reason):
    answers = {f"{BLUESKY}{n or ''}": {"thread": chain(n, last)} for n in range(0, last, 6)}
    result, _ = await read(SAMPLES["bluesky"].url, answers)
    assert result.reason == reason
    assert result.content.count("\n### ") == given
    assert result.content.endswith(f"reply to {given - 1}\n\nPost {given}.")


async def test_a_bluesky_thread_whose_rest_fails_is_weak():
    result, _ = await read(SAMPLES["bluesky"].url, {BLUESKY: {"thread": chain(0, 9)}})
    assert (result.reason, result.content[-7:]) == ("partial", "Post 6.")
    assert result.warnings[0].startswith("The deeper replies could not be read")


async def test_a_bluesky_gallery_has_its_images():
    embed = {"items": [{"fullsize": "https://example.com/a.jpg", "alt": "A kiln"}]}
    thread = {"thread": {"post": bluesky_post("ann", "Look", embed=embed)}}
    result, _ = await read(SAMPLES["bluesky"].url, {BLUESKY: thread})
    assert "![A kiln](https://example.com/a.jpg)" in result.content


@pytest.mark.parametrize(("further", "reason"), [(0, "ok"), (1, "partial")])
async def test_a_mastodon_thread_that_goes_below_the_last_level(further, reason):
    replies = [
        toot(n, "Hot", in_reply_to_id=str(n - 1), replies_count=1 if n < 20 else further)
        for n in range(1, 21)
    ]
    api = "https://example.com/api/v1/statuses/0"
    answers = {api: toot(0, "Kiln"), f"{api}/context": {"ancestors": [], "descendants": replies}}
    assert (await read("https://example.com/@ann/0", answers))[0].reason == reason


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('Hot… <a href="https://t.co/a">a</a> <a href="https://t.co/b">b</a>', "partial"),
        ("Hot&#8230;<br>", "partial"),
        ('<a href="https://t.co/a">https://t.co/a</a>', "partial"),
        ('Hot… and cold <a href="https://t.co/a">a</a>', "ok"),
    ],
)
async def test_a_post_on_x_that_is_cut_or_only_a_link_is_weak(text, reason):
    [api] = SAMPLES["x"].answers
    result, _ = await read(SAMPLES["x"].url, {api: {"html": f"<p>{text}</p>"}})
    assert result.reason == reason


async def test_v2ex_replies_past_the_last_page():
    api = "https://www.v2ex.com/api"
    topic = {"id": 5, "title": "Kiln", "content": "Hot", "replies": 11}
    answers = {f"{api}/topics/show.json?id=5": [topic]} | {
        f"{api}/replies/show.json?topic_id=5" + f"&page={n}" * (n > 1): [
            {"id": n, "content": "Yes"}
        ]
        for n in range(1, 12)
    }
    result, _ = await read("https://v2ex.com/t/5", answers)
    assert (result.reason, result.warnings) == (
        "partial",
        ["Replies after the first 10 were left out."],
    )


@pytest.mark.parametrize(("comments", "reason"), [(99, "ok"), (100, "partial")])
async def test_a_long_reddit_feed_is_not_called_whole(comments, reason):
    entries = ["<entry><title>Kiln</title><content>Hot</content></entry>"] * (comments + 1)
    assert (await read(REDDIT, {f"{REDDIT}/.rss": atom(*entries)}))[0].reason == reason


async def test_a_poll_without_its_options():
    poll = {"id": 1, "type": "poll", "title": "Which kiln?", "text": "Choose."}
    answers = {"https://hn.algolia.com/api/v1/items/1": poll}
    result, _ = await read("https://news.ycombinator.com/item?id=1", answers)
    assert (result.reason, result.warnings) == ("partial", ["The poll's options were left out."])


async def test_a_readme_that_is_too_large_for_the_api():
    readme = {"content": "", "encoding": "none"}
    answers = {REPO: {"full_name": "acme/kiln"}, f"{REPO}/readme": readme}
    result, _ = await read("https://github.com/acme/kiln", answers)
    assert result.reason == "partial"
    assert "over 1 MB" in result.warnings[0]


def test_captions_keep_what_is_said_twice_and_what_only_looks_like_a_tag():
    cues = ["No.", "No.", "<i>If</i> a < b and c > d"]
    srt = "".join(
        f"{n}\r\n00:00:0{n},000 --> 00:00:0{n},900\r\n{c}\r\n\r\n" for n, c in enumerate(cues)
    )
    assert transcript(srt, "srt") == "(0:00) No. No. If a < b and c > d"


def test_captions_drop_the_flash_between_two_rolling_cues():
    vtt = "00:01.000 --> 00:02.000\nPots\n\n00:02.000 --> 00:02.010\nPots\n"
    assert transcript(vtt, "vtt") == "(0:01) Pots"


@pytest.mark.parametrize("mark", ["[removed]", "[deleted]"])
async def test_a_removed_reddit_post_is_only_a_title(mark):
    post = {"kind": "t3", "data": {"title": "Kiln", "selftext": mark, "is_self": True}}
    thread = [{"data": {"children": [post]}}, {"data": {"children": []}}]
    result, _ = await read(REDDIT, {f"{REDDIT}.json?raw_json=1": thread})
    assert (result.verdict, result.warnings[0]) == ("weak_ok", "The post's text was removed.")


async def test_a_reddit_crosspost_has_the_text_that_it_shares():
    shared = {"title": "Kiln", "selftext": "It cracks."}
    data = {"title": "Look", "url": "/r/a/comments/z/", "crosspost_parent_list": [shared]}
    thread = [{"data": {"children": [{"kind": "t3", "data": data}]}}, {"data": {"children": []}}]
    result, _ = await read(REDDIT, {f"{REDDIT}.json?raw_json=1": thread})
    assert result.content.endswith("> It cracks.")


async def test_the_front_matter_of_a_file_is_not_a_heading():
    raw = "https://raw.githubusercontent.com/acme/kiln/main/a.md"
    answers = {raw: "---\ntitle: Kiln\ntags: [a]\n---\n\nIt cracks."}
    result, _ = await read("https://github.com/acme/kiln/blob/main/a.md", answers)
    assert result.content.endswith("```yaml\ntitle: Kiln\ntags: [a]\n```\n\nIt cracks.")


NOTEBOOK = "https://github.com/acme/kiln/blob/main/a.ipynb"
RAW_NOTEBOOK = "https://raw.githubusercontent.com/acme/kiln/main/a.ipynb"


async def test_an_output_that_draws_itself_is_read_from_its_html():
    drawn = {"data": {"text/plain": "<HTML object>", "text/html": "<p>It is <b>93%</b> full."}}
    outputs = [{"text": "no newline"}, {"data": {"text/plain": "42"}}, drawn]
    cells = [{"cell_type": "code", "source": "show()", "outputs": outputs}]
    result, _ = await read(NOTEBOOK, {RAW_NOTEBOOK: {"cells": cells}})
    assert result.content.endswith("no newline\n42\n```\n\nIt is **93%** full.")


async def test_a_notebook_is_its_cells():
    outputs = [
        {"output_type": "stream", "text": ["\x1b[31m900\x1b[0m", " degrees\n"]},
        {"data": {"image/png": "iVBORw0KGgo=", "text/plain": ["<Figure>"]}},
        {"ename": "KeyError", "evalue": "'cone'", "traceback": ["..."]},
    ]
    cells = [
        {"cell_type": "markdown", "source": ["## Firing\n", "See [the log](log.md).\n```\nopen"]},
        {"cell_type": "code", "source": "fire()", "execution_count": None, "outputs": outputs},
        {"cell_type": "code", "source": [], "outputs": []},
    ]
    notebook = {"cells": cells, "metadata": {"language_info": {"name": "python"}}}
    result, _ = await read(NOTEBOOK, {RAW_NOTEBOOK: notebook})
    assert result.content.split("\n\n")[1:] == [
        "## Firing",
        "See [the log](https://github.com/acme/kiln/blob/main/log.md).",
        "```\nopen\n```",
        "```python\nfire()\n```",
        "```output\n900 degrees\n<Figure>\nKeyError: 'cone'\n```",
    ]


@pytest.mark.parametrize("text", ['{"worksheets": []}', '{"cells": [', '{"cells": [1]}'])
async def test_a_notebook_of_another_shape_is_kept_as_it_is(text):
    result, _ = await read(NOTEBOOK, {RAW_NOTEBOOK: text})
    assert result.content.endswith(f"```json\n{text}\n```")


async def test_a_reddit_gallery_has_its_pictures_and_captions():
    slides = [
        {"media_id": "b", "caption": "Before", "outbound_url": "https://example.com/kiln"},
        {"media_id": "lost", "caption": "During"},
        {"media_id": "a", "caption": None},
    ]
    media = {
        "a": {"s": {"gif": "https://i.redd.it/a.gif", "x": 9}},
        "b": {"s": {"u": "https://i.redd.it/b.jpg"}},
        "lost": {"status": "failed"},
    }
    data = {"title": "Kiln", "gallery_data": {"items": slides}, "media_metadata": media}
    thread = [{"data": {"children": [{"kind": "t3", "data": data}]}}, {"data": {"children": []}}]
    answers = {"https://www.reddit.com/comments/z1.json?raw_json=1": thread}
    result, _ = await read("https://www.reddit.com/gallery/z1", answers)
    first, before, link, during, last = result.content.split("\n\n")[1:]
    assert (first, last) == (
        "![Image](https://i.redd.it/b.jpg)",
        "![Image](https://i.redd.it/a.gif)",
    )
    assert (before, during) == ("Before", "During") and "https://example.com/kiln" in link


async def test_a_notebooks_formula_is_read_from_its_tex():
    shown = {"text/plain": "<IPython.core.display.Math object>", "text/latex": ["$e = mc^2$"]}
    cells = [{"cell_type": "code", "source": "show()", "outputs": [{"data": shown}]}]
    result, _ = await read(NOTEBOOK, {RAW_NOTEBOOK: {"cells": cells}})
    assert result.content.endswith("```output\n$e = mc^2$\n```")


async def test_a_notebook_cannot_repeat_a_long_language_in_every_cell():
    cells = [{"cell_type": "code", "source": "x"}] * 100
    notebook = {"cells": cells, "metadata": {"language_info": {"name": "a" * 10_000}}}
    result, _ = await read(NOTEBOOK, {RAW_NOTEBOOK: notebook})
    assert result.content.count("\nx\n") == 100 and len(result.content) < 10_000
