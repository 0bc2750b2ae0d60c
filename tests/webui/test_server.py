"""The real server, over real sockets, all on loopback."""

import asyncio
import http.client
import json
import signal
import socket
import sqlite3
import ssl
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from datetime import timedelta
from types import SimpleNamespace

import ifaddr
import pytest
from cryptography import x509
from flask import Flask, g, request

from benchmarks.running import PHONES_HOST, Server, memory_in_megabytes
from rummyscan import InputError
from rummyscan.webui.app import LARGEST_REQUEST
from rummyscan.webui.serving import certificate, gateway
from rummyscan.webui.serving.addresses import lan_hosts
from rummyscan.webui.serving.listeners import Listeners, bind
from tests.conftest import need


@pytest.fixture(scope="module", autouse=True)
def second_loopback_address():
    try:
        socket.create_server((PHONES_HOST, 0)).close()
    except OSError:
        need(None, f"the loopback address {PHONES_HOST}")


def call(port, method, path, body=None, *, host="127.0.0.1", tls=None, headers=None):
    kind = http.client.HTTPSConnection if tls else http.client.HTTPConnection
    with closing(kind(host, port, timeout=20, **({"context": tls} if tls else {}))) as connection:
        sent = json.dumps(body) if isinstance(body, dict) else body
        connection.request(method, path, sent, headers or {})
        reply = connection.getresponse()
        return reply.status, reply.read()


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    data = tmp_path_factory.mktemp("data")
    with Server(data, "--lan") as server:
        server.data = data
        yield server


@pytest.fixture
def ask(running):
    def ask(method, path, body=None, **options):
        return call(running.port, method, f"{path}?secret={running.secret}", body, **options)

    assert ask("PUT", "/api/phones", {"on": True})[0] == 200
    return ask


def test_switching_phones_off_under_load_loses_nothing(running, ask):
    game = {"key": "g", "players": ["Ann", "Bo"], "rules": "rummikub", "target": 0}
    path = f"/api/games/{json.loads(ask('POST', '/api/games', game)[1])['id']}"
    stop, heard, saved = threading.Event(), threading.Event(), []

    def poll():
        while not stop.wait(0.01):
            with suppress(OSError, http.client.HTTPException):  # phones are off
                if ask("GET", "/api/seats", host=PHONES_HOST)[0] == 200:
                    heard.set()

    def save():
        while not stop.wait(0.02):
            played = {"key": f"k{len(saved)}", "racks": ["", "r1"]}
            saved.append(ask("POST", f"{path}/rounds", played)[0])

    with ThreadPoolExecutor() as pool:
        load = [pool.submit(work) for work in (poll, poll, poll, save)]
        try:
            for _ in range(6):
                heard.clear()
                assert ask("PUT", "/api/phones", {"on": True})[0] == 200 and heard.wait(20)
                assert ask("PUT", "/api/phones", {"on": False})[0] == 200
                for port in (running.port, running.port + 1):
                    with pytest.raises(ConnectionRefusedError):
                        socket.create_connection((PHONES_HOST, port))
        finally:
            stop.set()
    assert [work.result() for work in load] and saved and max(saved) < 300
    assert json.loads(ask("GET", path)[1])["totals"] == [len(saved), -len(saved)]
    with closing(sqlite3.connect(running.data / "games.sqlite")) as database:
        assert database.execute("PRAGMA integrity_check").fetchone() == ("ok",)


def test_idle_connections_do_not_stop_the_page(running, ask):
    with ExitStack() as idle:
        for port in (running.port, running.port + 1) * 100:
            idle.enter_context(socket.create_connection((PHONES_HOST, port)))
        assert ask("GET", "/api/seats", host=PHONES_HOST)[0] == 200


def test_refused_uploads_are_not_held_in_memory(running, ask):
    need(sys.platform == "linux", "Linux, to read a process's memory")
    before = memory_in_megabytes(running.process.pid)
    with ExitStack() as unfinished:
        for _ in range(5):
            upload = http.client.HTTPConnection(PHONES_HOST, running.port)
            unfinished.callback(upload.close)
            upload.request("POST", "/api/scan", bytes(20 << 20), {"Content-Length": 60 << 20})
            assert upload.getresponse().status == 401
        assert memory_in_megabytes(running.process.pid) - before < 20


def test_an_upload_over_the_limit_is_told_why(ask):
    status, said = ask(
        "POST", "/api/scan", bytes(LARGEST_REQUEST + 1), headers={"Connection": "close"}
    )
    assert status == 413 and "too large" in json.loads(said)["error"]


def test_a_body_sent_in_chunks_is_read(ask):
    _, said = ask("POST", "/api/suggest", iter([b'{"rack": ', b'"r1-3"}']))
    assert json.loads(said)["placed"] == ["r1", "r2", "r3"]


def test_a_phone_cannot_pass_for_the_laptop(ask):
    claims = {"X-Forwarded-For": "127.0.0.1", "Host": "localhost"}
    assert ask("PUT", "/api/phones", {"on": False}, host=PHONES_HOST, headers=claims)[0] == 403


def test_the_camera_is_served_over_tls_with_the_kept_certificate(running, ask):
    trusting = ssl.create_default_context(cafile=running.data / f"camera-{PHONES_HOST}.pem")
    trusting.verify_flags &= ~ssl.VERIFY_X509_STRICT
    status, page = call(running.port + 1, "GET", "/camera", host=PHONES_HOST, tls=trusting)
    assert status == 401 and b"scan the QR code" in page


def test_a_second_server_says_where_the_first_one_is(running, cli):
    ran = cli("serve", "--no-browser", "--port", 0, "--data-dir", running.data)
    ran.refused("already running", f"{running.url}/", "--data-dir")


@pytest.fixture
def interruptible():
    """A shell's background job ignores Ctrl+C, and so would the servers that it starts."""
    need(sys.platform != "win32", "signals")
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_ctrl_c_does_not_wait_for_requests_and_phones_come_back_after_it(tmp_path, interruptible):
    with Server(tmp_path) as server:
        assert call(server.port, "PUT", "/api/phones", {"on": True})[0] == 200
        server.kill()
        server.start()
        assert call(server.port, "GET", "/api/seats", host=PHONES_HOST)[0] == 401
        with closing(http.client.HTTPConnection("127.0.0.1", server.port)) as endless:
            endless.request("POST", "/api/suggest", b"{", {"Content-Length": 99})
            assert call(server.port, "GET", "/api/seats")[0] == 200
            server.process.send_signal(signal.SIGINT)
            with suppress(subprocess.TimeoutExpired):
                server.process.wait(15)  # the request would hold its thread for 30
            assert server.process.returncode == 0


@pytest.fixture
def listening(tmp_path):
    """Listeners in this process, before a small app."""
    app = Flask(__name__)
    with bind("127.0.0.1", 0) as laptop:
        listeners = Listeners(laptop, tmp_path)
        listeners.start(gateway.Gateway(app))
        yield app, listeners
        listeners.listen(False)


def test_sixty_screens_can_wait_at_once(listening, monkeypatch):
    (app, listeners), everyone = listening, threading.Barrier(60)
    app.get("/")(lambda: str(everyone.wait(15)))
    monkeypatch.setenv("RUMMYSCAN_ADDRESSES", PHONES_HOST)
    listeners.listen(True)
    with ThreadPoolExecutor(60) as pool:
        calls = [pool.submit(call, listeners.port, "GET", "/", host=PHONES_HOST) for _ in range(60)]
    assert {each.result()[0] for each in calls} == {200}


def test_a_request_inherits_nothing_from_the_one_that_switched_phones_on(listening, monkeypatch):
    app, listeners = listening

    @app.get("/<name>")
    def visit(name):
        listeners.listen(True)
        return g.setdefault("caller", name)

    monkeypatch.setenv("RUMMYSCAN_ADDRESSES", PHONES_HOST)
    with app.app_context():
        visit("laptop")
    assert call(listeners.port, "GET", "/phone", host=PHONES_HOST) == (200, b"phone")


def test_small_answers_are_not_held_back():
    async def option_of_a_connection():
        accepted = asyncio.Queue()
        bound = bind("127.0.0.1", 0)
        async with await asyncio.start_server(lambda _, to: accepted.put_nowait(to), sock=bound):
            with socket.create_connection(bound.getsockname()), closing(await accepted.get()) as to:
                connection = to.get_extra_info("socket")
                return connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)

    assert asyncio.run(option_of_a_connection())


def test_a_stalled_upload_is_given_up(listening, monkeypatch):
    app, listeners = listening
    app.post("/")(lambda: request.get_data())
    monkeypatch.setattr(gateway, "_LONGEST_STALL", 0.05)
    monkeypatch.setenv("RUMMYSCAN_ADDRESSES", PHONES_HOST)
    listeners.listen(True)
    half = {"host": PHONES_HOST, "headers": {"Content-Length": 9}}
    assert call(listeners.port, "POST", "/", b"half", **half)[0] == 400


def test_an_address_that_cannot_be_bound_does_not_block_the_others(listening, monkeypatch):
    _, listeners = listening
    port = listeners.port
    with bind("127.0.0.3", port), bind(PHONES_HOST, port + 1):
        monkeypatch.setenv("RUMMYSCAN_ADDRESSES", f"127.0.0.3,{PHONES_HOST}")
        assert listeners.listen(True) == [(PHONES_HOST, port, port + 2)]
        monkeypatch.setenv("RUMMYSCAN_ADDRESSES", "127.0.0.3")
        with pytest.raises(InputError, match="busy"):
            listeners.listen(True)


@pytest.mark.parametrize(
    "adapters",
    [
        {
            "VirtualBox Host-Only Ethernet Adapter": "192.168.56.1",
            "Microsoft Wi-Fi Direct Virtual Adapter": "192.168.137.5",
            "Realtek PCIe GbE Family Controller": "192.168.0.4",
            "Intel(R) Wi-Fi 6 AX201 160MHz": "10.0.0.7",
        },
        {"bridge100": "192.168.64.2", "utun3": "10.8.0.2", "lo0": "127.0.0.1", "en0": "10.0.0.7"},
        {"lxdbr0": "192.168.9.9", "odd0": "192.168.3.1", "wl": "169.254.1.2", "eth0": "10.0.0.7"},
    ],
)
def test_real_wifi_outranks_virtual_adapters(monkeypatch, adapters):
    found = [
        SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=address)])
        for name, address in adapters.items()
    ]
    monkeypatch.delenv("RUMMYSCAN_ADDRESSES", raising=False)
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
    assert lan_hosts()[0] == "10.0.0.7"


def test_the_certificate_suits_apple_and_is_replaced_only_when_it_must_be(tmp_path, monkeypatch):
    def made(host):
        return x509.load_pem_x509_certificate(
            certificate.certificate_for(host, tmp_path).read_bytes()
        )

    first = made("192.168.1.5")
    uses = first.extensions.get_extension_for_class(x509.ExtendedKeyUsage).value
    assert list(uses) == [x509.ExtendedKeyUsageOID.SERVER_AUTH]
    assert first.signature_hash_algorithm.name == "sha256"
    assert (first.not_valid_after_utc - first.not_valid_before_utc).days <= 825
    (kept,) = tmp_path.iterdir()
    assert sys.platform == "win32" or not kept.stat().st_mode & 0o077
    second = made("10.0.0.7")
    assert made("192.168.1.5") == first != second == made("10.0.0.7")

    kept.write_bytes(kept.read_bytes()[:-99])
    monkeypatch.setattr(certificate, "_LIFE", timedelta(days=3))
    assert made("192.168.1.5") != made("192.168.1.5")  # damaged, and then about to expire


def test_the_one_certificate_of_earlier_releases_goes_on_serving_its_addresses(tmp_path):
    old = certificate.certificate_for("192.168.1.5", tmp_path).rename(tmp_path / "camera.pem")
    trusted = old.read_bytes()
    assert certificate.certificate_for("10.0.0.7", tmp_path).read_bytes() != trusted
    assert certificate.certificate_for("192.168.1.5", tmp_path).read_bytes() == trusted
