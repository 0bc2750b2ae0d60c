"""A self-signed certificate, since a browser lends its camera only to an HTTPS page.

A phone trusts the very certificate that it was warned about, so each address keeps its own.
"""

import ipaddress
import ssl
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from rummyscan.solver.text.files import write_whole

_LIFE = timedelta(days=800)  # Apple refuses more than 825
_SLACK = timedelta(days=2)  # for a phone's wrong clock, and a long evening


def certificate_for(host: str, folder: Path) -> Path:
    """The file with this address's certificate and key, made anew if no kept one will do."""
    own = folder / f"camera-{host}.pem"
    # Earlier releases kept one file for every address, and phones may trust that one.
    for path in (own, folder / "camera.pem"):
        if _will_do(path, host):
            return path
    write_whole(own, _signed(host), mode=0o600)
    return own


def _will_do(path: Path, host: str) -> bool:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(path, password="")
        kept = x509.load_pem_x509_certificate(path.read_bytes())
        names = kept.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    except (OSError, ValueError, x509.ExtensionNotFound):
        return False
    return (
        ipaddress.ip_address(host) in names.get_values_for_type(x509.IPAddress)
        and kept.not_valid_before_utc < datetime.now(UTC) < kept.not_valid_after_utc - _SLACK
    )


def _signed(host: str) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "rummyscan")])
    start = datetime.now(UTC) - _SLACK
    addresses = [x509.IPAddress(ipaddress.ip_address(host))]
    certificate = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + _LIFE)
        .add_extension(x509.SubjectAlternativeName(addresses), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return certificate.public_bytes(pem) + private
