"""Lets our own Chrome on Linux trust the authorities that the CA variables name.

Chrome reads no such variable, and its flags can only switch checks off. So the certificates go
into an NSS database in the throwaway profile, and Chrome verifies every chain in full. This file
is also the program that writes the database, which keeps NSS out of the caller's process.
"""

import base64
import ctypes
import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

_PEM = re.compile(rb"-----BEGIN CERTIFICATE-----([^-]+)-----END CERTIFICATE-----")
_DATABASE = ".pki/nssdb"


def environment(python: str, profile: str) -> dict[str, str]:
    """The variables under which Chrome finds the database; none where it needs none."""
    if sys.platform != "linux" or not (certificates := _private_authorities()):
        return {}
    database = Path(profile, _DATABASE)
    with suppress(OSError):  # What the user's Chrome trusts still counts.
        shutil.copytree(Path(os.environ.get("HOME", "/"), _DATABASE), database)
    with suppress(OSError, subprocess.SubprocessError):  # Chrome will then name the certificate.
        database.mkdir(parents=True, exist_ok=True)
        command = [python, "-I", "-S", __file__, str(database)]
        lines = b"\n".join(certificates)
        subprocess.run(command, input=lines, capture_output=True, timeout=10, check=True)
        return {"HOME": profile}
    return {}


def _private_authorities() -> set[bytes]:
    # Not at the top: as a program, this file runs without the package.
    from adaptive_fetch_transports.network import CA_FILE_VARIABLES

    files = [Path(path) for name in CA_FILE_VARIABLES if (path := os.environ.get(name))]
    if folder := os.environ.get("SSL_CERT_DIR"):
        files += Path(folder).glob("*.[0-9]")
    if not files:
        return set()
    import certifi

    # A bundle is mostly public roots, about which Chrome has a view of its own.
    return _certificates(files) - _certificates([Path(certifi.where())])


def _certificates(files: list[Path]) -> set[bytes]:
    found: set[bytes] = set()
    for file in files:
        with suppress(OSError):
            found.update(b"".join(text.split()) for text in _PEM.findall(file.read_bytes()))
    return found


class _Item(ctypes.Structure):
    _fields_ = (("type", ctypes.c_int), ("data", ctypes.c_char_p), ("length", ctypes.c_uint))


def _write(database: str, certificates: list[bytes]) -> None:
    nss, pointer = ctypes.CDLL("libnss3.so"), ctypes.c_void_p  # Chrome itself depends on it.
    for name in ("PK11_GetInternalKeySlot", "CERT_GetDefaultCertDB", "CERT_NewTempCertificate"):
        getattr(nss, name).restype = pointer
    if nss.NSS_InitReadWrite(b"sql:" + os.fsencode(database)):
        sys.exit(1)
    slot, store = pointer(nss.PK11_GetInternalKeySlot()), pointer(nss.CERT_GetDefaultCertDB())
    if nss.PK11_NeedUserInit(slot):
        nss.PK11_InitPin(slot, None, b"")
    trust = (ctypes.c_uint * 3)()
    nss.CERT_DecodeTrustString(trust, b"C,,")  # An authority for TLS servers, and no more.
    for number, der in enumerate(certificates):
        item = ctypes.byref(_Item(0, der, len(der)))
        if made := nss.CERT_NewTempCertificate(store, item, None, 0, 1):
            nss.PK11_ImportCert(slot, pointer(made), ctypes.c_ulong(0), b"added %d" % number, 0)
            nss.CERT_ChangeCertTrust(store, pointer(made), trust)


if __name__ == "__main__":
    _write(sys.argv[1], [base64.b64decode(line) for line in sys.stdin.buffer])
