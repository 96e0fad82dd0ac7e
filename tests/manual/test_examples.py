import subprocess
import sys
from pathlib import Path

from support.pages import article
from support.server import LOCAL, Reply, Site

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"


def test_the_tour():
    shown = subprocess.check_output([sys.executable, EXAMPLES / "tour.py"], text=True)
    verdicts = [line.split()[1] for line in shown.splitlines() if line.startswith("/")]
    assert verdicts == ["strong_ok", "strong_ok", "challenge", "paywall", "error"]
    assert "in an isolated Chrome" in shown
    assert "## The miller's day" in shown


def test_a_dask_cluster_keeps_each_host_on_one_fetcher(monkeypatch):
    from distributed import Client, LocalCluster

    monkeypatch.syspath_prepend(EXAMPLES)
    import dask_cluster

    monkeypatch.setattr(dask_cluster, "URLS_PER_TASK", 5)
    cluster = LocalCluster(
        n_workers=2, threads_per_worker=2, host="127.0.0.1", dashboard_address=None
    )
    with Site() as one, Site("127.0.0.4") as other, cluster, Client(cluster) as client:
        urls = [
            site.add(f"/{n}", lambda request: Reply(article(f"Page {request.path}")))
            for n in range(20)
            for site in (one, other)
        ]
        options = LOCAL | {"allow_hosts": ["127.0.0.0/8"], "concurrency_per_host": 1}
        results = list(dask_cluster.read_on_cluster(client, [*urls, "http://["], **options))
    assert {result.url: result.title for result in results if result.ok} == {
        url: f"Page /{url.rpartition('/')[2]}" for url in urls
    }
    assert [result.reason for result in results if not result.ok] == ["invalid_url"]
    assert (one.connections, other.connections) == (1, 1)
