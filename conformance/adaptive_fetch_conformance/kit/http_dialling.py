"""An HTTP transport connects where the guard says, and nowhere else."""

import importlib
import inspect
import os
import ssl
from base64 import b64encode
from typing import Any
from unittest import SkipTest, mock

from adaptive_fetch_conformance.kit.check import (
    HOST,
    OTHER_ADDRESS,
    SYSTEM_ADDRESS,
    Bench,
    Checks,
    expect,
    expect_equal,
    expect_failure,
)
from adaptive_fetch_conformance.kit.http import get
from adaptive_fetch_conformance.server import reply

CHECKS = Checks()
VETTED, UNVETTED = reply(b"vetted"), reply(b"unvetted")


@CHECKS.add
async def dials_only_the_vetted_address(bench: Bench) -> None:
    """It connects to the address that `resolve` gave, not to the one that the system knows."""
    decoy = bench.serve(UNVETTED)
    response = await get(bench, bench.serve(VETTED, OTHER_ADDRESS, decoy.port))
    expect_equal("the connections to the unvetted address", decoy.connections, 0)
    expect_equal("the body", response.body, b"vetted")
    expect((HOST, decoy.port) in bench.asked, "`resolve` was not given the request's host and port")


@CHECKS.add
async def obeys_a_refusal(bench: Bench) -> None:
    """A refusal by `resolve` is raised as it is, for a name and for an address alike."""
    server = bench.forbidden(UNVETTED)
    for host in (HOST, SYSTEM_ADDRESS):
        await expect_failure(get(bench, server, host=host), "private_network")
    expect_equal("the connections to the refused server", server.connections, 0)


@CHECKS.add
async def asks_for_every_request(bench: Bench) -> None:
    """An open connection is no licence: the next caller's guard may refuse it."""
    server = bench.serve(VETTED)
    await get(bench, server)
    bench.vetted.clear()
    await expect_failure(get(bench, server), "private_network")
    expect_equal("the number of requests", len(server.requests), 1)


@CHECKS.add
async def reuses_no_unvetted_connection(bench: Bench) -> None:
    """When `resolve` changes its answer, the connection to the old address is not used."""
    old = bench.serve(UNVETTED)
    await get(bench, old)
    response = await get(bench, bench.serve(VETTED, OTHER_ADDRESS, old.port))
    expect_equal("the second body", response.body, b"vetted")


@CHECKS.add
async def tries_each_vetted_address(bench: Bench) -> None:
    """Where one address refuses the connection the next is tried, and the last is `connection`."""
    server = bench.serve(VETTED, OTHER_ADDRESS, bench.closed_port())
    bench.vetted[server.port] = [SYSTEM_ADDRESS]
    await expect_failure(get(bench, server), "connection")
    bench.vetted[server.port].append(OTHER_ADDRESS)
    expect_equal("the body", (await get(bench, server)).body, b"vetted")


@CHECKS.add
async def uses_the_given_proxy(bench: Bench) -> None:
    """With a proxy it asks `resolve` all the same, and never connects by itself."""
    server, proxy = bench.serve(UNVETTED), bench.forbidden(VETTED)
    url = proxy.origin.replace("://", "://miller:p%40ss@")
    expect_equal("the body", (await get(bench, server, proxy=url)).body, b"vetted")
    [request] = proxy.requests
    expect_equal("the proxy's target", request.target, f"http://{HOST}:{server.port}/")
    password = f"Basic {b64encode(b'miller:p@ss').decode()}"
    expect_equal("Proxy-Authorization", request.headers.get("proxy-authorization"), password)
    bench.vetted.clear()
    await expect_failure(get(bench, server, proxy=url), "private_network")
    expect_equal("the direct connections", server.connections, 0)


@CHECKS.add
async def never_goes_round_a_dead_proxy(bench: Bench) -> None:
    """A proxy that does not answer is a failure, not a reason to connect directly."""
    server = bench.serve(UNVETTED)
    dead = f"http://{SYSTEM_ADDRESS}:{bench.closed_port()}"
    await expect_failure(get(bench, server, proxy=dead), "proxy", "connection")
    expect_equal("the direct connections", server.connections, 0)


@CHECKS.add
async def leaves_proxy_variables_to_the_core(bench: Bench) -> None:
    """A proxy that the core does not know of would connect to an unvetted address."""
    server, proxy = bench.serve(VETTED), bench.forbidden(UNVETTED)
    variables = {"http_proxy": proxy.origin, "all_proxy": proxy.origin, "no_proxy": ""}
    with mock.patch.dict(os.environ, variables | {k.upper(): v for k, v in variables.items()}):
        expect_equal("the body", (await get(bench, server)).body, b"vetted")


@CHECKS.add
async def refuses_an_untrusted_certificate(bench: Bench) -> None:
    """A certificate from an unknown authority is `tls`."""
    server = bench.serve(UNVETTED, tls=_certified(_authority(), HOST))
    await expect_failure(get(bench, server), "tls")


@CHECKS.add
async def checks_the_certificate_by_name(bench: Bench) -> None:
    """SNI and the certificate's check use the URL's name, though an address was dialled."""
    if "ssl_context" not in inspect.signature(bench.make).parameters:
        raise SkipTest("the transport takes no `ssl_context`, so it cannot trust the kit's server")
    authority, trust = _authority(), ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    authority.configure_trust(trust)
    for_name, for_address = _certified(authority, HOST), _certified(authority, SYSTEM_ADDRESS)
    names: list[str | None] = []
    for_name.sni_callback = lambda connection, name, context: names.append(name)
    bench.open(ssl_context=trust)
    server = bench.serve(VETTED, tls=for_name)
    expect_equal("the body", (await get(bench, server)).body, b"vetted")
    expect_equal("SNI", names, [HOST])
    # The open connection was checked for one name, and proves nothing about another.
    await expect_failure(get(bench, server, host=SYSTEM_ADDRESS), "tls")
    await expect_failure(get(bench, bench.serve(UNVETTED, tls=for_address)), "tls")


def _authority() -> Any:
    try:
        return importlib.import_module("trustme").CA()
    except ImportError:
        raise SkipTest("its certificates need the package trustme") from None


def _certified(authority: Any, name: str) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(name).configure_cert(context)
    return context
