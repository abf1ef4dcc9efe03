import datetime
import gzip
import socket
import ssl

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from hub import fetching
from hub.errors import HubError
from hub.fetching import Fetcher
from tests.web import serving


@pytest.fixture
def site(tmp_path):
    (tmp_path / "a.txt").write_text("hello")
    with serving(tmp_path) as server:
        yield server


@pytest.fixture
def other(tmp_path):
    with serving(tmp_path) as server:
        yield server


def read(url, most=100, **options):
    with Fetcher(**options) as fetcher:
        return fetcher.read(url, most)[0]


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"])
def test_loopback_is_refused_however_it_is_spelt(site, host):
    with pytest.raises(HubError, match=r"private network.*TRAINATHON_ALLOWED_SOURCES"):
        read(f"http://{host}:{site.server_port}/a.txt")
    assert site.requests == []


def test_the_operator_allows_a_host_or_one_of_its_ports(site, other, settings):
    assert read(f"{site.url}/a.txt", typed=site.url) == b"hello"
    settings.ALLOWED_SOURCES = [site.address]
    assert read(f"{site.url}/a.txt") == b"hello"
    with pytest.raises(HubError, match="private network"):
        read(f"{other.url}/a.txt")
    settings.ALLOWED_SOURCES = ["127.0.0.1"]
    assert read(f"{other.url}/a.txt") == b"hello"


def test_every_redirect_is_checked(site, other, tmp_path):
    for target, cause in [
        (f"{other.url}/a.txt", "private network"),
        ((tmp_path / "a.txt").as_uri(), "Only addresses that start with http"),
        ("/go", "redirects too often"),
    ]:
        site.answers["/go"] = 302, {"Location": target}, b""
        with pytest.raises(HubError, match=cause):
            read(f"{site.url}/go", typed=site.url)
    assert other.requests == []


def test_a_key_stays_with_its_server(site, other, settings):
    settings.ALLOWED_SOURCES = ["127.0.0.1"]
    site.answers = {
        "/go": (302, {"Location": "/on"}, b""),
        "/on": (307, {"Location": f"{other.url}/a.txt"}, b""),
    }
    assert read(f"{site.url}/go", key="secret", key_for=site.url) == b"hello"
    assert site.requests == [("/go", "Bearer secret"), ("/on", "Bearer secret")]
    assert other.requests == [("/a.txt", None)]


@pytest.fixture
def shifty_name(monkeypatch):
    """catalog.test is first 127.0.0.2, which stands in for the internet, and from then on 127.0.0.1."""
    answers, resolve = iter(["127.0.0.2"]), socket.getaddrinfo

    def lookup(host, *rest, **options):
        return resolve(next(answers, "127.0.0.1") if host == "catalog.test" else host, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", lookup)
    monkeypatch.setattr(fetching, "is_public", lambda address: address == "127.0.0.2")


def test_the_connection_goes_to_the_address_that_was_checked(site, tmp_path, shifty_name):
    with serving(tmp_path, "127.0.0.2", site.server_port) as public:
        assert read(f"http://catalog.test:{site.server_port}/a.txt") == b"hello"
    assert (len(public.requests), site.requests) == (1, [])


@pytest.mark.parametrize("name", ["catalog.test", "other.test"])
def test_a_certificate_is_checked_against_the_name(site, tmp_path, shifty_name, monkeypatch, name):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    subject, day = x509.Name.from_rfc4514_string(f"CN={name}"), datetime.timedelta(1)
    builder = x509.CertificateBuilder(subject, subject, key.public_key(), 1, now - day, now + day)
    signed = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName(name)]), False)
    pem, encoding = tmp_path / "site.pem", serialization.Encoding.PEM
    secret = key.private_bytes(encoding, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    pem.write_bytes(signed.sign(key, hashes.SHA256()).public_bytes(encoding) + secret)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(pem))
    with serving(tmp_path, "127.0.0.2", tls=tls) as server:
        url = f"https://catalog.test:{server.server_port}/a.txt"
        if name == "catalog.test":
            assert read(url) == b"hello"
        else:
            with pytest.raises(HubError, match="cannot be trusted"):
                read(url)


def test_answers_that_are_too_large_or_cut_short_leave_no_file(site, tmp_path):
    for headers, body, cause in [
        ({"Content-Length": "3000000"}, b"", "larger than the limit of 2 MB"),
        ({"Content-Encoding": "gzip"}, gzip.compress(bytes(3_000_000)), "larger than the limit"),
        ({"Content-Length": "10"}, b"short", "could not be fetched"),
    ]:
        site.answers["/big?token=secret"] = 200, headers, body
        with Fetcher(typed=site.url) as fetcher, pytest.raises(HubError, match=cause) as refusal:
            fetcher.download(f"{site.url}/big?token=secret", tmp_path / "got", 2_000_000)
        assert ("secret" in str(refusal.value), (tmp_path / "got").exists()) == (False, False)
