import base64
import hashlib
import hmac
import json
import ssl
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from sortroom import SortroomError
from sortroom.config import Config
from sortroom_webhook import Webhook, WebhookSettings
from tests import servers
from tests.office import eventually, only, scan


@contextmanager
def listening(status=204, certificate=None):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.calls.append(
                (self.headers, self.rfile.read(int(self.headers["Content-Length"])), server.status)
            )
            self.send_response(server.calls[-1][2])
            self.send_header("Location", "/elsewhere")
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.calls, server.status = [], status
        server.address = f"127.0.0.1:{server.server_port}"
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate, certificate.with_suffix(".key"))
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def receiver():
    with listening(503) as server:
        yield server


def deliver(url, **settings):
    Webhook(WebhookSettings(url=url, secret="s3cret", **settings), Config()).act({"id": 1, "history": []})


def test_a_delivery_is_signed_retried_and_survives_a_restart(office, receiver):
    webhook = {"url": f"http://127.0.0.1:{receiver.server_port}/hook", "secret": "s3cret"}
    office.plain(settings={**only(), "webhook": webhook})
    office.drop("a.png", scan())
    with office.daemon() as daemon:
        eventually(lambda: "answered 503" in office.log)
        daemon.kill()
        daemon.wait()
    receiver.status = 204

    with office.daemon():
        eventually(lambda: not office.rows("SELECT * FROM chores"))

    [(headers, body)] = [call[:2] for call in receiver.calls if call[2] == 204]
    signed = hmac.new(b"s3cret", headers["Sortroom-Timestamp"].encode() + b"." + body, hashlib.sha256)
    assert headers["Sortroom-Signature"] == f"sha256={signed.hexdigest()}"
    assert headers["Sortroom-Delivery"] == receiver.calls[0][0]["Sortroom-Delivery"]
    assert (json.loads(body)["department"], "text" in json.loads(body)) == ("post", False)


def test_a_webhook_without_a_secret_is_refused(office):
    office.configure(settings={"webhook": {"url": "http://127.0.0.1:1/"}})
    assert "add a `secret`" in office.run("plugins", code=2).stderr


def test_the_environment_adds_no_proxy_and_no_password(monkeypatch, tmp_path):
    (tmp_path / "netrc").write_text("default login someone password something\n")
    with listening() as receiver, listening() as proxy:
        monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
        monkeypatch.setenv("http_proxy", f"http://{proxy.address}")
        monkeypatch.setenv("no_proxy", "")
        deliver(f"http://{receiver.address}/")
    assert ([headers["Authorization"] for headers, *_ in receiver.calls], proxy.calls) == ([None], [])


def test_a_proxy_and_passwords_in_the_settings_are_used(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with listening() as receiver, listening() as proxy:
        deliver(f"http://erp:p%40ss@{receiver.address}/", proxy=f"http://gate:way@{proxy.address}")
    [(headers, _, _)] = proxy.calls
    logins = [base64.b64decode(headers[name].split()[1]) for name in ("Authorization", "Proxy-Authorization")]
    assert (logins, headers["Host"], receiver.calls) == ([b"erp:p@ss", b"gate:way"], receiver.address, [])


def test_a_redirect_is_not_followed():
    with listening(307) as receiver, pytest.raises(SortroomError, match="answered 307"):
        deliver(f"http://{receiver.address}/")
    assert len(receiver.calls) == 1


def test_the_receivers_certificate_must_be_one_that_the_system_trusts(monkeypatch, tmp_path):
    certificate = servers.certificate(tmp_path / "receiver.pem")
    with listening(certificate=certificate) as receiver:
        with pytest.raises(SortroomError, match="certificate was refused") as refusal:
            deliver(f"https://{receiver.address}/token")
        assert (receiver.calls, "token" in str(refusal.value)) == ([], False)
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        deliver(f"https://{receiver.address}/token")
    assert len(receiver.calls) == 1
