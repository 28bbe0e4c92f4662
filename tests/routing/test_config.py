import codecs
import os

import pytest

from sortroom import configfile, posix
from sortroom.config import Config
from sortroom.errors import ConfigError
from sortroom_daemon import starter
from tests.office import REPOSITORY

TEXT = "inbox: Eingang Büro\nrules:\n  - when: {words: Gebühr}\n    department: 007\nfile_mode: 0640\n"


@pytest.fixture
def load(tmp_path):
    def do(content):
        (tmp_path / "config.yaml").write_bytes(content.encode() if isinstance(content, str) else content)
        return configfile.load(tmp_path)

    return do


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + TEXT.encode(),
        TEXT.replace("\n", "\r\n"),
        TEXT.encode("utf-16"),
        TEXT.replace(" ", "\xa0"),
    ],
)
def test_a_config_means_the_same_however_it_was_saved(load, saved, tmp_path):
    config = load(saved)
    assert config == load(TEXT)
    assert (config.inbox[0].path, config.rules[0].department, config.file_mode) == (
        tmp_path / "Eingang Büro",
        "007",
        0o640,
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("settle_second: 1", "settle_second: unknown key. Did you mean `settle_seconds`?"),
        ("desk: {prot: 1}", "desk.prot: unknown key. Did you mean `port`?"),
        ("inbox: [{path: a, split: {evry: 2}}]", "inbox.1.split.evry: unknown key. Did you mean `every`?"),
        ("rules: [{when: {a: {more_then: 1}}, review: true}]", "Did you mean `more_than`?"),
        ("rules: [{when: {sender: }, department: a}]", "rules.1.when.sender"),
        ("rules: [{when: {sender: []}, department: a}]", "rules.1.when.sender"),
        ("rules: [{when: {words: ''}, department: a}]", "rules.1.when.words"),
        ("rules: [{when: {sender: a}}]", "give either `department: NAME` or `review: true`"),
        ("rules: [{when: {sender: a}, department: ../b}]", "cannot be a folder's name"),
        ("rules: [{when: {a: {more_than: '5,000'}}, review: true}]", "valid number"),
        ("rules: [{when: {a: {more_than: 5.000}}, review: true}]", "5.000 is ambiguous"),
        ("rules: [{when: {a: {pattern: '('}}, review: true}]", "regular expression"),
        ("settle_seconds: soon", "not 'soon'"),
        ("date_order: DM", "'DMY', 'MDY' or 'YMD'"),
        ("review: a\nreview: b", "line 2: `review` is given twice"),
        ("desk:\n\tport: 1", "line 2"),
        ("path: {{ name }}", "single quotes"),
        ("path: '{{ sendr }}'", "the template has no `sendr`"),
        ("path: '{{ name'", "not valid Jinja"),
        ("path: '{{ name.__class__.__mro__ }}'", "unsafe"),
        ("review: inbox/review", "review lies inside the inbox"),
        ("database: sqlite:///inbox/index.db", "database lies inside the inbox"),
        ("inbox: .", "lies inside the inbox"),
        ("inbox: departments/new", "lies inside departments"),
        ("inbox: [a, a/b]", "lies inside"),
        ("inbox: [a/in, b/in]", "two are called 'in'"),
        ("just words", "key: value"),
        ("review: Prüfung".encode("cp1252"), "not UTF-8"),
    ],
)
def test_a_bad_config_names_the_file_the_key_and_the_fix(load, text, message):
    with pytest.raises(ConfigError, match=r"config\.yaml") as error:
        load(text)
    assert message in str(error.value)


def test_a_bad_config_ends_a_command_with_status_2(office):
    office.configure(settings={"txet": {}})
    assert "Did you mean `text`?" in office.run("run", "--once", code=2).stderr
    office.configure(rules=[{"when": {"barcod": "x"}, "review": True}])
    assert "Did you mean `barcode`?" in office.run("run", "--once", code=2).stderr
    assert "sortroom init" in office.run("status", "--config", "absent.yaml", code=2).stderr


@pytest.mark.parametrize(
    ("locale", "order"), [("de_DE.UTF-8", "DMY"), ("en_US", "MDY"), ("ja_JP", "YMD"), ("C.UTF-8", None)]
)
def test_init_writes_the_defaults_and_the_locales_date_order(tmp_path, monkeypatch, locale, order):
    monkeypatch.setenv("LC_ALL", locale)
    config, _ = starter.init(tmp_path)
    assert config.model_dump() == Config(date_order=order).at(tmp_path).model_dump()
    assert config.review.is_dir()


def test_init_keeps_an_existing_config(tmp_path):
    (tmp_path / "config.yaml").write_text("review: doubt")
    assert starter.init(tmp_path)[0].review == tmp_path / "doubt"


def test_the_repositorys_config_is_the_one_that_init_writes():
    assert (REPOSITORY / "config.yaml").read_text() == (
        REPOSITORY / "daemon/sortroom_daemon/starter/config.yaml"
    ).read_text()


def test_the_worker_count_obeys_a_containers_quota(tmp_path):
    (tmp_path / "cpu.max").write_text("max 100000")
    assert posix.usable_cores(tmp_path) == len(os.sched_getaffinity(0))
    (tmp_path / "cpu.max").write_text("50000 100000")
    assert posix.usable_cores(tmp_path) == 1
