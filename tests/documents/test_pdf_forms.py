import pytest

from documents.pdfs import lines, pdf, text, wrapped
from documents.reading import read
from support.pages import PARAGRAPHS

BESIDE = "/Rect [150 693 350 713]"
TICK = "/FT /Btn /Rect [55 698 67 710] /AP << /N << /Yes 4 0 R >> >>"


def form(drawn, entries):
    body = pdf(drawn, page_entries="/Annots [90 0 R]")
    body = body.replace(b"/Catalog", b"/Catalog /AcroForm << /Fields [90 0 R] >>")
    field = f"90 0 obj << /Subtype /Widget /T (answer) {entries} >> endobj\n".encode()
    return body[: body.index(b"xref\n0 ")] + field + b"trailer << /Root 1 0 R >>\n%%EOF\n"


@pytest.mark.parametrize(
    ("field", "shown"),
    [
        (f"/FT /Tx {BESIDE} /V (Ann Miller)", "Answer: Ann Miller"),
        (f"/FT /Tx {BESIDE} /V <FEFFBC29C557AC04>", "Answer: 방앗간"),
        ("/FT /Tx /Rect [72 660 350 697] /V (Two\\rlines)", "Answer: Two lines"),
        (f"/FT /Ch {BESIDE} /Opt [[(r) (Rye)] [(o) (Oats)]] /V (o)", "Answer: Oats"),
        (f"{TICK} /V /Yes /AS /Yes", "☒ Answer:"),
        (f"{TICK} /V /Off /AS /Off", "☐ Answer:"),
        ("/FT /Tx /Rect [350 713 150 693] /V (Leeds)", "Answer: Leeds"),
        (f"/FT /Tx {BESIDE} /V (Answer:)", "Answer:"),
        (f"/FT /Tx {BESIDE}", "Answer:"),
        (f"/FT /Tx {BESIDE} /F 2 /V (hidden)", "Answer:"),
        (f"/FT /Tx {BESIDE} /Ff 8192 /V (password)", "Answer:"),
    ],
)
def test_a_fields_value_stands_by_its_label(field, shown):
    drawn = [text("Answer:"), *lines(wrapped(PARAGRAPHS, 90), y=600)]
    first, _, rest = read(form(drawn, field)).content.partition(PARAGRAPHS[0])
    assert " ".join(first.split()) == shown
    assert rest.strip() == "\n\n".join(PARAGRAPHS[1:])
