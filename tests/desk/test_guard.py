import re
import socket
import stat

import httpx
import pytest

from sortroom_daemon.desk import wording
from tests.desk.routes import routes
from tests.office import Office, eventually, scan

HOSTILE = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def desk(tmp_path_factory, serve):
    office = Office(tmp_path_factory.mktemp("desk"))
    office.plain(desk={"port": 0}, limits={"megabytes": 0.1})
    office.drop(f"{HOSTILE}.png", scan())
    with serve(office) as (office.link, office.client):
        office.wait_for(1)
        yield office


@pytest.fixture
def stranger(desk):
    with httpx.Client(base_url=desk.client.base_url, trust_env=False) as client:
        yield client


def test_the_link_signs_in_but_a_change_also_needs_the_csrf_token(desk, stranger):
    reply = stranger.get(desk.link)
    assert (reply.status_code, reply.headers["location"]) == (303, "/")
    assert "HttpOnly" in reply.headers["set-cookie"]
    assert desk.link.partition("=")[2] not in reply.headers["set-cookie"]
    token = re.search(r'name="csrf" content="(\w+)"', stranger.get("/").text)[1]

    assert {stranger.post(path).status_code for method, path in routes(1) if method == "POST"} == {403}
    dated = stranger.post(
        "/api/documents/1/date", json={"date": "2024-01-02"}, headers={"X-CSRF-Token": token}
    )
    assert dated.json()["document_date"] == "2024-01-02"


def test_a_foreign_host_name_is_refused_even_with_the_secret(desk):
    assert desk.client.get("/", headers={"Host": "desk.example"}).status_code == 421
    assert desk.client.get("/", headers={"Host": "localhost:1"}).status_code == 200


def test_the_secret_is_private_and_the_command_prints_it(desk):
    assert stat.S_IMODE((desk.root / ".sortroom/desk.secret").stat().st_mode) == 0o600
    assert desk.run("desk").stdout.strip() == desk.link


def test_names_and_queries_stay_text(desk):
    for path in (
        "/search",
        f'/search?q=onerror&finding=">{HOSTILE}',
        f"/search?since={HOSTILE}",
        "/documents/1",
    ):
        reply = desk.client.get(path)
        assert "&lt;img src" in reply.text
        assert HOSTILE not in reply.text
        assert "default-src 'none'" in reply.headers["content-security-policy"]


def test_files_are_served_by_id_as_downloads(desk):
    reply = desk.client.get("/api/documents/1/file")
    assert (reply.content, reply.headers["content-type"]) == (scan(), "application/octet-stream")
    assert reply.headers["content-disposition"].startswith("attachment")
    picture = desk.client.get("/documents/1/pages/1/thumbnail")
    assert (picture.content[:2], picture.headers["cache-control"]) == (b"\xff\xd8", "no-store")
    for path in (
        "/api/documents/99/file",
        f"/api/documents/{10**30}",
        "/documents/1/pages/2/page",
        "/samples/..%2Fconfig.yaml",
    ):
        assert desk.client.get(path).status_code == 404


def test_an_upload_is_capped_and_enters_like_any_scan(desk):
    too_large = httpx.Request("POST", "http://localhost", files={"file": ("a.png", bytes(400_000))})
    for body in (too_large.read(), iter([too_large.read()])):  # with its length stated, and without
        reply = desk.client.post(
            "/api/scans", content=body, headers={"Content-Type": too_large.headers["content-type"]}
        )
        assert reply.status_code == 413

    files = [("file", ("../../.up.png", scan(5))), ("file", ("~draft.jpg", scan(6, "JPEG")))]
    taken = desk.client.post("/api/scans", files=files).json()
    assert [taken["name"], *(each["name"] for each in taken["files"])] == ["up.png", "up.png", "_~draft.jpg"]
    eventually(lambda: desk.client.get(taken["files"][1]["result"]).json().get("department") == "post")

    [found] = eventually(
        lambda: desk.client.get("/api/documents", params={"q": "up", "status": "filed"}).json()
    )
    assert desk.client.get(f"/api/documents/{found['id']}").json()["history"][0]["event"] == "filed"


def test_metrics_and_the_openapi_description(desk):
    assert re.search(r'^sortroom_documents{status="filed"} [13]', desk.client.get("/metrics").text, re.M)
    described = desk.client.get("/api/openapi.json").json()
    move = described["paths"]["/api/documents/{id}/move"]["post"]
    assert [described["components"]["securitySchemes"][name]["scheme"] for name in move["security"][0]] == [
        "bearer"
    ]
    assert {
        code: each["content"]["application/json"]["schema"].get("$ref", "")
        for code, each in move["responses"].items()
    } == {
        "200": "",
        "4XX": "#/components/schemas/Problem",
        "503": "#/components/schemas/Problem",
    }
    assert desk.client.post("/api/documents/1/move", json={}).json() == {
        "detail": "The department is missing."
    }


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("{root}/review/a b.pdf is no longer there.", "review/a b.pdf is no longer there."),
        ("the inbox {root}/inbox cannot be read: [Errno 2] gone", "the inbox inbox cannot be read: gone"),
        ("/mnt/nas/hr/x.pdf: full", "x.pdf: full"),
        ("It is gone. `sortroom verify --relink` finds moved files.", "It is gone."),
        (
            "5 pages is over limits.pages (2): raise that, then run `sortroom retry`",
            "5 pages is over the limit on pages (2): raise that, then retry it",
        ),
        ("“3/4/2024” is on a.zip/b.pdf", "“3/4/2024” is on a.zip/b.pdf"),
    ],
)
def test_messages_show_no_paths_or_commands(desk, message, shown):
    assert wording.plain(message.format(root=desk.root), desk.config) == shown


def test_values_are_set_and_documents_deleted_and_erased_through_the_api(office, serve):
    office.plain(desk={"port": 0})
    office.drop("a.png", scan(1))
    with serve(office) as (_, client):
        office.wait_for(1)
        client.post("/api/documents/1/set", json={"key": "paid", "value": "yes"}).raise_for_status()
        assert len(client.get("/api/documents", params={"finding": "paid=yes"}).json()) == 1
        assert client.post("/api/documents/1/delete").json()["status"] == "deleted"
        assert "by owner" in client.get("/documents/1").text
        assert client.post("/api/documents/1/undo").json()["status"] == "filed"

        (office.root / "departments/post/a.png").write_bytes(scan(2))
        for path in ("/api/documents/1/file", "/documents/1/pages/1/page"):
            assert client.get(path).status_code == 404

        assert client.post("/api/documents/1/erase").json()["documents"] == [1]
        assert client.get("/api/documents/1").status_code == 404


def test_healthz_fails_while_intake_is_paused(office, serve):
    office.plain(desk={"port": 0})
    with serve(office) as (_, client):
        office.inbox.rmdir()
        eventually(lambda: client.get("/healthz").status_code == 503)
        assert "cannot be read" in client.get("/").text
        office.inbox.mkdir()
        eventually(lambda: client.get("/healthz").status_code == 200)


def test_a_busy_port_does_not_stop_intake(office):
    with socket.create_server(("127.0.0.1", 0)) as other:
        office.plain(desk={"port": other.getsockname()[1]})
        assert "desk" not in office.run("run", "--once").stderr
        with office.daemon():
            eventually(lambda: "no desk on" in office.log)
            office.drop("a.png", scan())
            assert office.wait_for(1)[0]["status"] == "filed"
