"""The reader on trees that no parser would make."""

from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from chrome.kit import STORY, app, has_story

TREES = """
    const pick = (...kinds) => kinds[(seed = seed * 16807 % 2147483647) % kinds.length];
    const make = (depth) => {
        if (!depth || pick(0, 0, 0, 1)) return pick('Next', '1', '2', ' ', 'a', 'Why not?', LATE);
        const tag = pick(...'div div div span p h2 a button table tbody tr td li pre details'
            .split(' '), 'summary', 'form', 'input', 'slot', 'x-y', 'svg', 'img');
        const made = document.createElementNS(
            `http://www.w3.org/${tag == 'svg' ? '2000/svg' : '1999/xhtml'}`, tag);
        made.setAttribute('role', pick('', '', '', 'tab', 'tablist', 'tabpanel', 'grid', 'row',
            'cell', 'button'));
        made.setAttribute('class', pick('', 'tab active', 'tab', 'line', 'page-next', 'accordion'));
        made.setAttribute(...pick(['aria-expanded', false], ['aria-selected', pick(true, false)],
            ['aria-rowcount', 90], ['aria-label', 'Next page'], ['type', 'button']));
        made.setAttribute('style', pick('', '', 'height: 1200px', 'height: 40px; overflow: auto',
            'overflow: hidden; height: 9px', 'opacity: 0', 'display: ' + pick('none', 'contents',
                'inline', 'inline-block', 'flex', 'grid', 'table', 'table-row', 'list-item')));
        const holder = /^(div|x-y)$/.test(tag) && pick(0, 0, 1)
            ? made.attachShadow({mode: 'open'}) : made;
        holder.append(...Array.from({length: pick(1, 1, 2, 3, 6)}, () => make(depth - 1)));
        return made;
    };
    for (let count = 0; count < 30; count++) story.append(make(4));
    addEventListener('submit', (event) => event.preventDefault(), true)"""


@settings(max_examples=6, suppress_health_check=[HealthCheck.function_scoped_fixture])
@example(seed=2 * 7919)  # A drawing that passes for a button.
@given(seed=st.integers(1, 2**30))
def test_no_tree_costs_the_page_its_story(fetcher, site, seed):
    url = site.add("/", app(f"let seed = {seed}; {TREES}", STORY))
    result = fetcher.fetch(url, whole_page=True, timeout=10)
    assert has_story(result), result.summary
