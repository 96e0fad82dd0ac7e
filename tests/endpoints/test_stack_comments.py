"""Stack Exchange's comments, which come in one request for all of a question's posts."""

import pytest

from endpoints.samples import ANSWERS, STACK, read

pytestmark = pytest.mark.anyio
URL = "https://stackoverflow.com/questions/7/why"


def comments_url(*ids):
    query = "site=stackoverflow&filter=withbody&sort=votes&pagesize=100"
    return f"{STACK}/posts/{';'.join(map(str, ids))}/comments?{query}"


def thread(*ids):
    question = {"question_id": 7, "title": "Why", "body": "Hot?", "answer_count": len(ids)}
    return {
        f"{STACK}/questions/7?site=stackoverflow&filter=withbody": {"items": [question]},
        ANSWERS: {"items": [{"answer_id": n, "body": f"Answer {n}"} for n in ids]},
    }


def comment(post, body, day=1, **more):
    return {"post_id": post, "body": body, "creation_date": day * 86_400, **more}


async def test_comments_follow_their_post_in_posting_order():
    items = [
        comment(9, "No: use <code>a &lt; b</code>", 3, score=12, owner={"display_name": "Z&#233;"}),
        comment(7, "Which kiln?", score=0),
        comment(9, "Thanks", 2),
    ]
    result, asked = await read(URL, thread(9, 8) | {comments_url(7, 9, 8): {"items": items}})
    assert (result.verdict, result.warnings, len(asked)) == ("strong_ok", [], 3)
    assert result.content.partition("\n## ")[2].split("\n\n") == [
        "Answers and comments",
        *("### 1. 1970-01-02 · comment on the question", "Which kiln?"),
        *("### 2.", "Answer 9"),
        *("### 3. 1970-01-03 · comment · reply to 2", "Thanks"),
        *("### 4. Zé · 1970-01-04 · 12 votes · comment · reply to 2", "No: use `a < b`"),
        *("### 5.", "Answer 8"),
    ]


async def test_a_question_without_answers_has_its_comments():
    result, _ = await read(URL, thread() | {comments_url(7): {"items": [comment(7, "Gas?")]}})
    assert "## Comments" in result.content and result.content.endswith("Gas?")


@pytest.mark.parametrize(
    "answer",
    [None, (503, ""), {"items": [{"post_id": 9}]}, {"items": [{"body": "Whose?"}]}],
    ids=["an older recording", "down", "no text", "no post"],
)
async def test_the_answers_stand_without_their_comments(answer):
    result, _ = await read(URL, thread(9) | ({comments_url(7, 9): answer} if answer else {}))
    assert (result.verdict, result.source) == ("strong_ok", "public_endpoint")
    assert result.content.endswith("## Answers\n\n### 1.\n\nAnswer 9")
    assert result.warnings[0].startswith("The comments could not be read")


async def test_the_bounds_are_warned_of_and_spare_the_linked_answer():
    found = {"items": [comment(199, "Wrong"), comment(100, "Right")], "has_more": True}
    answers = thread(*range(100, 200)) | {comments_url(7, 199, *range(100, 198)): found}
    result, _ = await read(f"{URL}/199", answers)
    assert result.verdict == "strong_ok" and result.content.endswith("Wrong")
    assert result.warnings == [
        "Only the 2 best-voted comments are given.",
        "Only the comments of 99 answers were asked for.",
    ]


async def test_no_comments_are_asked_for_when_the_answers_fail():
    result, asked = await read(URL, thread(9) | {ANSWERS: (500, "")})
    assert result.reason == "partial" and not any("/comments" in url for url in asked)
