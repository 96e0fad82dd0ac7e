"""Checks for the author of a transport to run against it. See docs/transports.md.

Each is `await check(make)`, where `make()` gives a new transport. It raises AssertionError, or
unittest.SkipTest where this machine lacks what it needs. All traffic stays on loopback.
"""

from adaptive_fetch_conformance.kit.browser import CHECKS as BROWSER_CHECKS
from adaptive_fetch_conformance.kit.check import Check
from adaptive_fetch_conformance.kit.http import CHECKS as _EXCHANGE
from adaptive_fetch_conformance.kit.http_dialling import CHECKS as _DIALLING

__all__ = ["BROWSER_CHECKS", "HTTP_CHECKS", "Check"]

HTTP_CHECKS = [*_EXCHANGE, *_DIALLING]
