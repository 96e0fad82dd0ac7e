"""Inputs that once broke a parser, and a quick seeded run of each fuzz target."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fuzz.targets import TARGETS

FINDINGS = [
    ("url", b"https://u:p@example.com/\xff"),
    ("headers", b"a=\x00; Path=/"),
]


@pytest.mark.parametrize(("target", "data"), FINDINGS, ids=lambda value: ascii(value)[:30])
def test_a_finding(target, data):
    TARGETS[target](data)


@pytest.mark.parametrize("target", TARGETS)
@given(data=st.binary())
def test_arbitrary_bytes(target, data):
    TARGETS[target](data)
