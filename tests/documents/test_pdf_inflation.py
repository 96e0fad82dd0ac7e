import base64
import hashlib
import random
import re
import zlib
from functools import partial

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from adaptive_fetch.contract.reasons import FetchError
from adaptive_fetch.extraction.documents.pdf import inflation
from adaptive_fetch.extraction.documents.pdf.pdfium import opened
from documents.pdfs import pdf, text
from documents.reading import read

LIMIT = 40_000


def lzw(data, early=1):
    table, bits, word = {bytes([n]): n for n in range(256)}, [f"{256:09b}"], b""

    def write(code):
        bits.append(f"{code:0{(len(table) + 1 + early).bit_length()}b}")

    for byte in (data[at : at + 1] for at in range(len(data))):
        if word + byte not in table:
            write(table[word])
            table[word + byte], word = len(table) + 2, b""
            if len(table) == 4000:
                write(256)
                table = {bytes([n]): n for n in range(256)}
        word += byte
    write(table[word])
    stream = "".join(bits) + "0" * (-sum(map(len, bits)) % 8)
    return int(stream, 2).to_bytes(len(stream) // 8)


def run_length(data):
    pieces = (data[at : at + 100] for at in range(0, len(data), 100))
    return b"".join(
        bytes([157, each[0]]) if each == each[:1] * 100 else bytes([len(each) - 1]) + each
        for each in pieces
    )


ENCODERS = {
    "FlateDecode": zlib.compress,
    "Fl": lambda data: zlib.compress(data)[:-4] + b"oops",
    "LZWDecode": lzw,
    "LZW": partial(lzw, early=0),
    "RunLengthDecode": run_length,
    "ASCII85Decode": lambda data: base64.a85encode(data, wrapcol=72) + b"~>",
    "ASCIIHexDecode": lambda data: data.hex("\n", 30).encode() + b">",
}


def document(size, chain):
    """A page whose text comes last in a stream of this size."""
    noise = b"%" + random.Random(1).randbytes(6000).hex().encode() + b"\n"
    data = (noise + text("The tide mill").encode().rjust(size - len(noise), b"\0"))[:size]
    for name in reversed(chain.split()):
        data = ENCODERS[name](data)
    entries = f"/Filter [/{chain.replace(' ', ' /')}] /Length {len(data)}"
    entries += " /DecodeParms [<< /EarlyChange 0 >>]" * (chain == "LZW")
    stream = b"6 0 obj\n<< %b >>\nstream\n%b\nendstream\nendobj\n" % (entries.encode(), data)
    body = pdf([])
    return body[: body.index(b"6 0 obj")] + stream + b"trailer\n<< /Root 1 0 R >>\n%%EOF\n"


@pytest.mark.parametrize(
    "chain",
    [
        "Fl",
        "LZWDecode",
        "LZW",
        "ASCII85Decode",
        "ASCII85Decode FlateDecode",
        "ASCIIHexDecode FlateDecode",
        "ASCII85Decode LZWDecode",
        "FlateDecode LZWDecode",
        "LZWDecode FlateDecode",
        "FlateDecode RunLengthDecode",
        "FlateDecode FlateDecode",
    ],
)
def test_the_limit_holds_through_any_filters(chain, monkeypatch):
    monkeypatch.setattr(inflation, "MAX_STREAM", LIMIT)
    assert read(document(LIMIT - 2, chain)).content == "The tide mill"
    with pytest.raises(FetchError) as refusal:
        read(document(LIMIT + 1, chain))
    assert "inflates past" in refusal.value.detail


def test_the_check_itself_is_bounded(monkeypatch):
    monkeypatch.setattr(inflation, "MAX_SLOW", 1000)
    with pytest.raises(FetchError) as refusal:
        read(document(LIMIT, "FlateDecode LZWDecode"))
    assert "LZW" in refusal.value.detail


def assert_limited(make, monkeypatch):
    monkeypatch.setattr(inflation, "MAX_STREAM", LIMIT)
    assert read(make(document(LIMIT - 2, "FlateDecode"))).content == "The tide mill"
    with pytest.raises(FetchError) as refusal:
        read(make(document(LIMIT + 1, "FlateDecode")))
    assert "inflates past" in refusal.value.detail


@pytest.mark.parametrize(
    ("named", "objects"),
    [
        (b"7 0 R", [b"/FlateDecode"]),
        (b"[7 0 R]", [b"/FlateDecode"]),
        (b"7 0 R", [b"[8 0 R]", b"/FlateDecode"]),
        (b"7 0 R", [b"% Only a parser finds this one.\n/FlateDecode"]),
    ],
)
def test_the_limit_holds_for_a_filter_named_indirectly(named, objects, monkeypatch):
    more = b"".join(b"%d 0 obj\n%b\nendobj\n" % each for each in enumerate(objects, 7))
    assert_limited(
        lambda body: body.replace(b"[/FlateDecode]", named).replace(b"trailer", more + b"trailer"),
        monkeypatch,
    )


def test_an_indirect_filter_is_checked_before_the_file_is_opened(monkeypatch):
    """PDFium inflates some streams, such as the metadata, as it opens a file."""
    monkeypatch.setattr(inflation, "MAX_STREAM", LIMIT)
    body = document(LIMIT + 1, "FlateDecode").replace(b"[/FlateDecode]", b"7 0 R")
    with pytest.raises(FetchError):
        inflation.check_inflation(body + b"7 0 obj [8 0 R] endobj 8 0 obj /FlateDecode endobj")


def encrypted(body):
    """With an empty user password, by revision 5 of the standard handler: AES-256."""
    key, salt = bytes(range(32)), bytes(8)
    digest = hashlib.sha256(salt).digest()

    def aes(key, data):
        return Cipher(algorithms.AES(key), modes.CBC(bytes(16))).encryptor().update(data)

    head, data, tail = re.fullmatch(
        rb"(.*/Length )\d+ >>\nstream\n(.*)(\nendstream.*)", body, re.S
    ).groups()
    padding = 16 - len(data) % 16
    data = bytes(16) + aes(key, data + bytes([padding]) * padding)
    user, user_key = (digest + 2 * salt).hex(), aes(digest, key).hex()
    permissions = aes(key, (-4).to_bytes(8, "little", signed=True) + b"Tadb0000").hex()
    lock = (
        "/Encrypt << /Filter /Standard /V 5 /R 5 /Length 256 /P -4 /StmF /StdCF /StrF /StdCF "
        f"/CF << /StdCF << /CFM /AESV3 /Length 32 >> >> /U <{user}> /UE <{user_key}> "
        f"/O <{'ab' * 48}> /OE <{'ab' * 32}> /Perms <{permissions}> >> /Root"
    )
    return b"%b%d >>\nstream\n%b%b" % (head, len(data), data, tail.replace(b"/Root", lock.encode()))


def test_the_limit_holds_in_a_file_encrypted_with_no_password(monkeypatch):
    assert_limited(encrypted, monkeypatch)


def test_the_decrypted_copy_is_bounded():
    with opened(encrypted(document(LIMIT, "FlateDecode"))) as file, pytest.raises(FetchError):
        file.plain_copy(limit=1000)
