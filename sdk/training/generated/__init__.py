"""Made-up pages of the kinds that the corpora lack: tiny, unstyled, classless, in any script."""

from collections.abc import Sequence
from random import Random

from training.generated.page import Page


def generate(random: Random, words: Sequence[str]) -> tuple[str, str]:
    """A page, and the part of it that is content. `words` are as common as in English text."""
    return Page(random, words).page()
