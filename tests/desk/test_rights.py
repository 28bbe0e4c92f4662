import re

import httpx
import pytest

from sortroom import Mailroom, User, operations
from sortroom.errors import Forbidden, NotFound
from sortroom.operations import accounts
from tests.desk.routes import routes
from tests.office import ADA, Office, eventually, only, scan

PASSWORD = "correct horse"
SECRETS = re.compile(r"(?i)salary|payroll|zebedee|personnel")
HR, OWN, REVIEW = 1, 2, 3
BODY = {
    "department": "finance",
    "sender": "x",
    "key": "k",
    "value": "v",
    "values": {"k": "v"},
    "date": "2024-01-01",
}
BODY |= {"name": "hilda", "into": "x", "pages": [1], "others": [OWN], "old": "wrong", "password": PASSWORD}
TEXTS = """
from sortroom import Analyzer, Finding, hookimpl

class Named(Analyzer):
    name, provides, before_filing = "named", ("text", "total", "sender_suggestion"), True

    def analyze(self, scan):
        if "salary" in scan.path.name:
            return [Finding("text", "common payroll of Zebedee"), Finding("total", "9")]
        return [Finding("text", "common invoice"), Finding("sender_suggestion", "Payroll Ltd")]

@hookimpl
def sortroom_analyzers():
    return [Named]
"""


@pytest.fixture(scope="module")
def desk(tmp_path_factory, serve):
    office = Office(tmp_path_factory.mktemp("rights"))
    rules = [
        {"when": {"name": {"contains": word}}, "department": name}
        for word, name in (("salary", "personnel"), ("bill", "finance"))
    ]
    office.configure(desk={"port": 0}, settings=only(), rules=rules, path="{{ name }}")
    office.plugin("named", TEXTS)
    with serve(office) as (_, office.owner), Mailroom(office.config) as office.room:
        for number, name in enumerate(["salary.png", "bill.png", "zebedee.png"], 1):
            office.drop(name, scan(number))
            office.wait_for(number)
        operations.set_value(office.room, ADA, HR, "sender", "Payroll Ltd")
        operations.move(office.room, ADA, OWN, "personnel")
        operations.move(office.room, ADA, OWN, "finance")
        accounts.add_user(office.room, ADA, "hilda", ["personnel"])
        eventually(lambda: not office.rows("SELECT * FROM chores"))
        yield office


@pytest.fixture
def client(desk):
    with httpx.Client(base_url=desk.owner.base_url, trust_env=False, timeout=60) as opened:
        yield opened


def member(desk, client, name, *departments):
    accounts.add_user(desk.room, ADA, name, departments or ["finance"])
    client.headers["Authorization"] = f"Bearer {accounts.add_token(desk.room, ADA, name)}"


def sign_in(client, name, password=PASSWORD):
    return client.post("/api/sign-in", json={"name": name, "password": password})


def walk(client, id):
    for method, path in routes(id):
        body = {"json": BODY | {"ids": [id]}} if method == "POST" else {}
        yield path, client.request(method, path, params={"q": "common"}, **body)


def test_every_route_refuses_a_stranger_and_a_removed_user(desk, client):
    assert len(routes(HR)) > 55
    desk.run("users", "add", "leaver", "--clerk")
    [token] = desk.run("users", "token", "leaver").stdout.splitlines()
    accounts.set_password(desk.room, User("leaver"), PASSWORD)
    cookie = sign_in(client, "leaver").headers["set-cookie"].partition(";")[0]
    client.cookies.clear()
    credentials = [{"Authorization": f"Bearer {token}"}, {"Cookie": cookie}]
    assert [client.get("/search", headers=each).status_code for each in credentials] == [200, 200]
    desk.run("users", "remove", "leaver")
    accounts.add_user(desk.room, ADA, "leaver", clerk=True)  # a namesake inherits nothing
    for headers in ({}, {"Authorization": "Bearer "[:6]}, *credentials):
        client.headers = headers
        for path, reply in walk(client, HR):
            assert (reply.status_code, SECRETS.search(reply.text)) == (401, None), path


def test_no_route_shows_or_changes_another_departments_mail(desk, client):
    member(desk, client, "fiona")
    before = desk.rows(), desk.rows("SELECT * FROM history")
    for id in (HR, REVIEW, 99):
        for path, reply in walk(client, id):
            assert not SECRETS.search(reply.text), path
            is_open = path in (
                "/",
                "/search",
                "/search.csv",
                "/account",
                "/api/sign-out",
                "/api/openapi.json",
            )
            is_open |= path in ("/api/documents", "/api/count", "/api/suggestions")
            assert reply.status_code < 400 if is_open else reply.status_code in (403, 404, 429), path
            if id != 99 and reply.request.method == "GET" and not is_open:  # nor whether it exists
                assert reply.status_code == client.get(path.replace(f"s/{id}", "s/99")).status_code, path
    assert (desk.rows(), desk.rows("SELECT * FROM history")) == before

    for path in ("/api/documents/2", "/documents/2", "/api/documents/2/file", "/documents/2/pages/1/page"):
        reply = client.get(path)
        assert (reply.status_code, SECRETS.search(reply.text)) == (200, None), path
    assert [client.get("/api/count", params=asked).json() for asked in ({}, {"q": "common"})] == [1, 1]
    for asked in ({"q": "payroll"}, {"department": "personnel"}, {"status": "review"}, {"total_from": "1"}):
        assert client.get("/api/documents", params=asked).json() == []
    assert [
        each.get("/api/suggestions", params={"q": "payrall"}).json() for each in (desk.owner, client)
    ] == [["payroll"], []]
    assert client.get("/api/documents", params={"column": "sender_suggestion"}).status_code == 403


def test_every_operation_checks_the_rights_itself(desk):
    fiona = User("fiona", ("finance",), is_owner=False)
    for_members = {
        "set_value": ("k", "v"),
        "set_values": ({"k": "v"},),
        "hand_back": (),
        "open_searchable": (),
        "undo": (),
    }
    for name in (name for name in operations.__all__ if name.islower() and name != "export"):
        with pytest.raises((Forbidden, NotFound) if name in for_members else Forbidden):
            getattr(operations, name)(desk.room, fiona, HR, *for_members.get(name, ()))
    assert operations.export(desk.room, fiona, HR, desk.root / "out")[0].error == "There is no document 1."


def test_a_member_annotates_hands_back_and_undoes_only_their_own(desk, client):
    member(desk, client, "Frédéric", "Finance")
    noted = client.post("/api/documents/2/set", json={"key": "paid", "value": "yes"}).json()
    for key in ("sender", "department", " department"):
        assert client.post("/api/documents/2/set", json={"key": key, "value": "x"}).status_code == 403
    assert client.post("/api/changes/1/undo").status_code == 403
    returned = client.post("/api/documents/2/hand-back", json={"why": "it is legal's"}).json()
    assert client.get("/api/documents/2").status_code == 404
    seen = desk.owner.get("/api/documents/2").json()
    assert (seen["reason"], seen["history"][-1]["actor"]) == (
        "Frédéric handed it back from finance: it is legal's",
        "Frédéric",
    )
    for change in (returned["change"], noted["change"]):
        client.post(f"/api/changes/{change}/undo").raise_for_status()
    assert client.get("/api/documents", params={"finding": "!paid"}).json()[0]["status"] == "filed"


def test_passwords_sessions_and_tokens(desk, client):
    invitation = (
        desk.run("users", "add", "gus", "--department", "finance").stdout.split("invitation=")[1].strip()
    )
    assert sign_in(client, "gus", "").status_code == 403
    answers = [
        client.post("/api/invitation", json={"invitation": invitation, "password": p})
        for p in ("short", PASSWORD, PASSWORD)
    ]
    assert [answer.status_code for answer in answers] == [400, 204, 403]
    assert desk.rows("SELECT password FROM users WHERE name = 'gus'")[0]["password"].startswith("$argon2id$")

    cookies, csrf = (
        dict(client.cookies),
        re.search(r'name="csrf" content="(\w+)"', client.get("/search").text)[1],
    )
    token = client.post("/api/users/token", json={"name": "gus"}, headers={"X-CSRF-Token": csrf}).json()[
        "token"
    ]
    assert token not in str(desk.rows("SELECT * FROM tokens"))
    client.post("/api/sign-out", headers={"X-CSRF-Token": csrf}).raise_for_status()
    client.cookies = cookies
    assert client.get("/search").status_code == 401

    bearer = {"Authorization": f"Bearer {token}"}
    assert client.get("/api/documents/1", headers=bearer).status_code == 404
    accounts.set_rights(desk.room, ADA, "gus", clerk=True)
    assert client.get("/api/documents/1", headers=bearer).status_code == 200
    assert client.post("/api/users", json={"name": "x"}, headers=bearer).status_code == 403
    [listed] = next(user["tokens"] for user in desk.json("users") if user["name"] == "gus")
    accounts.revoke_tokens(desk.room, ADA, "gus", listed["id"])
    assert client.get("/api/documents/1", headers=bearer).status_code == 401

    assert client.post("/api/sign-in", data={"name": "gus", "password": PASSWORD}).status_code == 403
    assert sign_in(client, "GUS").status_code == 204
    for name in ("gus", "nobody"):
        assert [sign_in(client, name, each).status_code for each in ("a", "b", "c", PASSWORD)] == [
            403,
            403,
            403,
            429,
        ]
