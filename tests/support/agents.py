"""A long page for a model to read, and the way back from a tool's answer to the page's text."""

import re

from support.pages import PARAGRAPHS, article


def manual(sections=60):
    """About 5 KB in each section, of which only section N has the word `topicN`."""
    return article(
        extra="".join(
            f"<h2>Chapter {n}</h2><p>This chapter of the manual is about topic{n} and its uses.</p>"
            + "".join(f"<p>{text} ({n}.{k})</p>" for k, text in enumerate(PARAGRAPHS * 6))
            for n in range(sections)
        )
    )


def page_text(answer):
    return re.search(r"<(untrusted-page-text-\w+)>\n(.*)\n</\1>", answer, re.S)[2]
