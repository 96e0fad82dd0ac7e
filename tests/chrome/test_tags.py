"""Elements whose tags do not say how they are laid out, as scripts make them."""

import pytest

from chrome.kit import STORY, app

# e("tag style", ...children) nests elements as no parser would.
MAKER = """const e = (kind, ...children) => {
        const [tag, ...style] = kind.split(' '), made = document.createElement(tag);
        made.style = style.join(' '); made.append(...children.flat()); return made };
    const set = (made, values) => Object.assign(made, values);
    const ROWS = [['Eling', '1785'], ['Carew', '1801']], WORDS = 'It was a wheel.'.split(' ');
    const line = (text) => set(e('div', text), {className: 'line'});
    const table = (row) => e('table', e('tr', e('th', 'Mill'), e('th', 'Year')), ROWS.map(row));"""
SENTENCE = "The great wheel turned."
TABLE = "| Mill | Year |\n| --- | --- |\n| Eling | 1785 |\n| Carew | 1801 |"
CASES = {
    "a box in a paragraph": (
        "e('p', 'The ', e('div display: inline-block', 'great wheel'), ' turned.')",
        SENTENCE,
    ),
    "blocks in that box": (
        "e('p', 'The ', e('span display: inline-block', e('div', 'great wheel')), ' turned.')",
        SENTENCE,
    ),
    "a box in an item": (
        "e('ul', e('li', 'The ', e('div display: inline-flex', 'great wheel'), ' turned.'))",
        f"- {SENTENCE}",
    ),
    "chips": (
        "e('p', ['rye', 'oats'].map((it) =>"
        " e('div display: inline-flex', e('span padding: 0 12px', it))))",
        "rye oats",
    ),
    "split lines": (
        "e('p', ['The great', 'wheel turned.'].map(line))",
        SENTENCE,
    ),
    "split lines under a label": (
        f"set(e('div', ['The great', 'wheel turned.'].map((it) => set(e('div', it),"
        f" {{ariaHidden: true}}))), {{ariaLabel: '{SENTENCE}'}})",
        SENTENCE,
    ),
    "the lines of a poem": (
        "e('div', ['The great', 'wheel turned.'].map(line))",
        "The great\n\nwheel turned.",
    ),
    "split figures": (
        "e('div', 'In ', e('div display: inline-block',"
        " [...'1785'].map((it) => e('div display: inline-block', it))), ' it rose.')",
        "In 1785 it rose.",
    ),
    "words with margins": (
        "e('h2', WORDS.map((it) => e('div display: inline-block; margin-right: 8px', it)))",
        "## It was a wheel.",
    ),
    "words in a row": (
        "e('div display: flex', WORDS.map((it) => e('div', it)))",
        "It was a wheel.",
    ),
    "a label and its figure": (
        "e('div display: flex', e('div', 'Weight'), e('div', '12 kg'))",
        "Weight 12 kg",
    ),
    "columns of words": (
        "e('div display: flex', e('div', 'Fresh rye'), e('div', 'Old oats'))",
        "Fresh rye\n\nOld oats",
    ),
    "rows that are links": (
        "table((row) => e('a display: table-row', row.map((it) => e('td', it))))",
        TABLE,
    ),
    "cells that are components": (
        "table((row) => e('tr', row.map((it) => e('app-cell display: table-cell', it))))",
        TABLE,
    ),
    "rows with no table": (
        "e('app-table display: table',"
        " [['Mill', 'Year'], ...ROWS].map((row) => e('tr', row.map((it) => e('td', it)))))",
        TABLE,
    ),
    "items that are components": (
        "e('ol', ROWS.map(([it]) => e('app-item display: list-item', it)))",
        "1. Eling\n2. Carew",
    ),
    "lines of code": (
        "e('pre', e('code display: grid', ['if ebb:', '    grind()'].map((it) => e('span', it))))",
        "```\nif ebb:\n    grind()\n```",
    ),
    "lines of code with their ends": (
        "e('pre', e('code display: grid', e('span', 'if ebb:'), '\\n', e('span', '    grind()')))",
        "```\nif ebb:\n    grind()\n```",
    ),
}


@pytest.mark.parametrize(("made", "written"), CASES.values(), ids=CASES)
def test_an_element_is_read_as_it_is_laid_out(fetcher, site, made, written):
    url = site.add("/", app(f"{MAKER} story.append({made})", STORY))
    assert fetcher.fetch(url, whole_page=True).content.endswith(f"\n\n{written}")
