"""A section of comments that only its heading names.

The model knows the class `comments` from any site, but few languages' words for them. So such a
section is given that class, and the model still decides whether they are a thread's posts.
"""

import re

from adaptive_fetch.extraction.html.blocks import Block, Outline

_WORDS = frozenset(
    """kommentar kommentare leserkommentare commentaire commentaires comentario comentarios
    comentário comentários commento commenti reactie reacties kommentarer kommentit komentarz
    komentarze komentarzy komentáře komentářů hozzászólások comentarii yorum yorumlar komentar
    комментарий комментарии комментария комментариев коментарі коментарів σχόλια تعليقات التعليقات
    תגובות ความคิดเห็น 댓글 コメント 评论 評論 留言""".split()  # noqa: SIM905
)
_BESIDE_THE_WORD = re.compile(r"[\W\d개件条條則]+")
_COUNTED = re.compile(r"\D+\d+\D*")
_LONGEST = 30  # Characters.


def name_comments(outline: Outline) -> None:
    blocks, groups = outline.blocks, outline.groups
    for index, (start, end, names) in enumerate(groups[:-1]):
        first = blocks[start]
        is_label = first.tag in ("h2", "h3", "h4") and len(first.text) < _LONGEST
        is_named = is_label and _BESIDE_THE_WORD.sub("", first.text.lower()) in _WORDS
        if is_named and _is_by_readers(first):
            groups[index] = start, end, f"{names} comments comment-list"


def _is_by_readers(heading: Block) -> bool:
    """A manual has a section on comments too, but it has code, and no count, dates or form."""
    box = heading.frame.element.parent if heading.frame else None
    if box is None or box.select_one("pre, code"):
        return False
    return bool(_COUNTED.fullmatch(heading.text) or box.select_one("textarea, time"))
