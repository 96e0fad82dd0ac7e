"""Whether a page that looks whole has a part of its content still to come by script."""

import re

from turbohtml import Document, Element

from adaptive_fetch.extraction.html.blocks import collapse

# A paragraph or a row's first cell. Its start is a fixed text, for which a search is quick.
_LOADING = re.compile(
    r"\n(?:\n|\| )(?:Loading|Fetching|Wird geladen|Chargement|Cargando|Carregando|Загрузка|加载中"
    r"|読み込み中|로딩)[^\n|.…]{0,30}(?:\.\.\.|…)(?= \||\n\n|\Z)"
)
_MOST_TABLES = 40


def has_unfilled_parts(document: Document, content: str) -> bool:
    loading = _LOADING.search(content)
    is_in_prose = loading is not None and content.count("```", 0, loading.start()) % 2 == 0
    heads = document.select("thead")[:_MOST_TABLES]
    return is_in_prose or any(_has_no_rows(head, content) for head in heads)


def _has_no_rows(head: Element, content: str) -> bool:
    table = head.closest("table")
    if table is None or table.select_one("td, tbody th") is not None:
        return False
    names = [name for each in head.select("th")[:20] if (name := collapse(each.text))]
    # A head that stays in view may be a table of its own, above that of the rows.
    around = table.parent.parent if table.parent else None
    is_split = isinstance(around, Element) and around.select_one("table:not(:has(thead))")
    return len(names) > 1 and not is_split and all(name in content for name in names)
