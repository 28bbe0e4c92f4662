import hashlib
import hmac
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.office import eventually, only, scan


@pytest.fixture
def receiver():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.calls.append(
                (self.headers, self.rfile.read(int(self.headers["Content-Length"])), server.status)
            )
            self.send_response(server.calls[-1][2])
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.calls, server.status = [], 503
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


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
