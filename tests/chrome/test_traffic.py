"""The ledger of requests, on any order of Chrome's events."""

import anyio
from hypothesis import given
from hypothesis import strategies as st

from adaptive_fetch_transports.chrome.traffic import MOST_JSON, Traffic

PATHS = ["/api/story", "/api/step/1", "/api/step/2", "/ads/slot", "/status?t=1700000000000"]


def start(traffic, id, path, kind="Fetch"):
    request = {"url": f"https://example.com{path}"}
    traffic.started({"requestId": str(id), "type": kind, "request": request})


def finish(traffic, id):
    response = {"status": 200, "headers": {}, "mimeType": "application/json"}
    traffic.answered({"requestId": str(id), "type": "Fetch", "response": response})
    traffic.finished({"requestId": str(id)})


@given(st.lists(st.tuples(st.sampled_from(PATHS), st.booleans()), max_size=60), st.randoms())
def test_after_any_history_a_new_request_is_awaited_and_no_ended_one_is(history, random):
    async def check():
        traffic, open_ids = Traffic(), []
        for id, (path, grows) in enumerate(history):
            start(traffic, id, path)
            open_ids.append(id)
            if grows:
                traffic.text_grew()
            if random.random() < 0.5:
                finish(traffic, open_ids.pop(random.randrange(len(open_ids))))
        for id in open_ids:
            finish(traffic, id)
        assert not traffic.alive and traffic.seconds_to_wait() <= 0
        assert len(traffic.json) <= MOST_JSON and not any(
            "/ads/" in u for u in traffic.json.values()
        )
        start(traffic, "picture", "/new.png", "Image")
        assert not traffic.overdue
        start(traffic, "new", "/api/comments")
        assert traffic.overdue and traffic.seconds_to_wait() > 0

    anyio.run(check)


def test_a_word_for_noise_means_nothing_on_a_page_about_it():
    async def is_awaited(page):
        traffic = Traffic()
        traffic.new_document(f"https://example.com{page}", "loader")
        start(traffic, 1, "/api/ads/7")
        return traffic.overdue

    assert anyio.run(is_awaited, "/ads/7") and not anyio.run(is_awaited, "/threads/7")
