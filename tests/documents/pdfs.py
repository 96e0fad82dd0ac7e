"""Writes small PDFs, with each piece of text exactly where and when a test draws it."""

import textwrap
import zlib

FONTS = {"plain": "Helvetica", "bold": "Helvetica-Bold", "mono": "Courier"}
SCAN = "q 612 0 0 792 0 0 cm /Scan Do Q"
LOCK = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'ab' * 32}> /U <{'cd' * 32}> >>"


def text(words, x=72, y=700, size=10, face="plain", turn="1 0 0 1"):
    return f"BT /{face} {size} Tf {turn} {x} {y} Tm <{words.encode('cp1252').hex()}> Tj ET"


def lines(rows, x=72, y=700, step=12, **style):
    """One piece for each row, downwards. An empty row leaves a gap."""
    return [text(row, x, y - step * n, **style) for n, row in enumerate(rows) if row]


def wrapped(paragraphs, width):
    return [row for each in paragraphs for row in [*textwrap.wrap(each, width), ""]][:-1]


def pdf(*pages, info="", trailer="", page_entries="", to_unicode=b""):
    """Each page is a list of drawing operations, or None for a page that is missing."""
    mapping = f"/ToUnicode {5 + 2 * len(pages)} 0 R " if to_unicode else ""
    fonts = " ".join(
        f"/{name} << /Type /Font /Subtype /Type1 /BaseFont /{font} "
        f"/Encoding /WinAnsiEncoding {mapping}>>"
        for name, font in FONTS.items()
    )
    kids = " ".join(f"{5 + 2 * n} 0 R" for n in range(len(pages)))
    image = "/Subtype /Image /Width 8 /Height 8 /ColorSpace /DeviceGray /BitsPerComponent 8"
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 612 792] "
        f"/Resources << /Font << {fonts} >> /XObject << /Scan 4 0 R >> >> >>".encode(),
        f"<< {info} >>".encode(),
        _stream(bytes(range(64)), image),
    ]
    for page in pages:
        entry = f"<< /Type /Page /Parent 2 0 R /Contents {len(objects) + 2} 0 R {page_entries} >>"
        objects.append(b"null" if page is None else entry.encode())
        objects.append(_stream("\n".join(page or []).encode()))
    objects += [_stream(to_unicode)] if to_unicode else []
    body, offsets = bytearray(b"%PDF-1.4\n"), []
    for number, each in enumerate(objects, 1):
        offsets.append(len(body))
        body += b"%d 0 obj\n%s\nendobj\n" % (number, each)
    table = "".join(f"{offset:010} 00000 n \n" for offset in offsets)
    size = len(objects) + 1
    end = (
        f"xref\n0 {size}\n0000000000 65535 f \n{table}trailer\n"
        f"<< /Size {size} /Root 1 0 R /Info 3 0 R /ID [<00> <00>] {trailer} >>\n"
        f"startxref\n{len(body)}\n%%EOF\n"
    )
    return bytes(body) + end.encode()


def _stream(data, entries=""):
    packed = zlib.compress(data)
    head = f"<< {entries} /Filter /FlateDecode /Length {len(packed)} >>\nstream\n"
    return head.encode() + packed + b"\nendstream"
