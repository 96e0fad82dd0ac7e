import tempfile

import pytest

from support.soak import soak


@pytest.mark.anyio
async def test_a_short_soak(monkeypatch, tmp_path_factory):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path_factory.mktemp("soak")))
    report = await soak(240, 12, rounds=1, seed=7, render_deadline=30)
    assert report.faults == []
    assert report.outcomes["shell", "ok"] > 0
    assert report.outcomes["good", "ok"] > 0
    before, after = report.samples[0], report.samples[-1]
    for name in ("descriptors", "tasks", "Chrome processes", "temporary files"):
        assert after[name] <= before[name], name
