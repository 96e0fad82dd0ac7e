"""Closed shadow roots show their text like any other, but only the protocol can reach them.

The watcher lists those that the page itself made, and none of an extension's.
"""

from contextlib import suppress

from adaptive_fetch_transports.chrome.cdp import Refused, Session
from adaptive_fetch_transports.chrome.injected import WATCHER

_MOST_ROOTS = 1000
_WITH_ROOTS = {
    "serialization": "deep",
    "maxDepth": 1,
    "additionalParameters": {"maxNodeDepth": 0, "includeShadowTree": "all"},
}
_REGISTER = "function () { (globalThis[Symbol.for('closed')] ??= new Map()).set(this.host, this) }"


async def register_closed_roots(session: Session, world: int, seconds: float) -> None:
    """Leave each root where `scripts/read.js` looks for it, in the reader's own `world`."""
    answer = await session.call(
        "Runtime.evaluate",
        seconds,
        expression=f"{WATCHER}.closedHosts()",
        serializationOptions=_WITH_ROOTS,
    )
    roots = []
    with suppress(KeyError, TypeError):  # The page has broken the watcher.
        hosts = answer["result"]["deepSerializedValue"]["value"][:_MOST_ROOTS]
        roots = [host["value"]["shadowRoot"]["value"]["backendNodeId"] for host in hosts]
    for root in roots:
        with suppress(Refused):  # It has gone since.
            found = await session.call(
                "DOM.resolveNode", seconds, backendNodeId=root, executionContextId=world
            )
            session.post(
                "Runtime.callFunctionOn",
                objectId=found["object"]["objectId"],
                functionDeclaration=_REGISTER,
            )
