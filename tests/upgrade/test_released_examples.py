"""The examples in the first release's manual still run."""

import re
import shlex
import subprocess

import pytest

from sortroom import configfile, specimens
from tests.office import REPOSITORY, eventually, letter
from tests.product.test_docs import demo_office, shell
from tests.servers import lacking, program

RELEASE = "a9a2474"


def blocks(language, page):
    shown = subprocess.run([program("git"), "show", f"{RELEASE}:{page}"], cwd=REPOSITORY, capture_output=True)
    if shown.returncode:
        lacking(f"this copy does not have the commit {RELEASE}")
    return re.findall(rf"^```{language}\n(.*?)^```", shown.stdout.decode(), re.M | re.S)


@pytest.mark.parametrize("page", ["cluster", "configuration", "dates", "desk", "logo-method", "plugins"])
def test_its_configs_are_valid(tmp_path, page):
    for text in blocks("yaml", f"docs/{page}.md"):
        (tmp_path / "config.yaml").write_text(text)
        assert configfile.load(tmp_path).model_fields_set


def test_its_queries_corrections_and_requests_work_on_the_demo(tmp_path):
    office = demo_office(tmp_path)

    shell("".join(blocks("sh", "docs/querying.md")), office.root)
    assert all(office.rows(sql) for sql in blocks("sql", "docs/querying.md"))
    assert "scan001" in shell(
        f"python -c {shlex.quote(blocks('python', 'docs/querying.md')[0])}", office.root
    )

    (office.root / "letter.pdf").write_bytes(letter("Northwind Bank", seed=7, kind="PDF"))
    specimens.logo("Example Works").save(office.root / "our-logo.png")
    office.drop("twelfth.png", letter("Quarry Print Works", seed=2), office.root / "inbox")
    shell("".join([*blocks("sh", "docs/senders.md"), *blocks("sh", "docs/operation.md")[1:]]), office.root)
    assert office.json("show", 12)["department"] == "legal"
    assert (office.root / "backups/monday/sortroom.db").is_file()

    config = office.root / "config.yaml"
    config.write_text(config.read_text().replace("port: 8470", "port: 0"))
    with office.daemon():
        address = eventually(lambda: re.search(r"http://[\d.:]+(?=/\?token=\S+\n)", office.log))[0]
        script = blocks("sh", "docs/desk.md")[0].replace("http://127.0.0.1:8470", address)
        shell(script.replace("curl", f"{program('curl')} --fail --noproxy '*'"), office.root)
        office.wait_for(13)
    assert office.json("show", 1)["department"] == "legal"


def test_its_plugin_tutorial_works(office):
    specimens.letter("Northwind Bank", body="Amount due: 7200.00").save(
        invoice := office.root / "invoice.png"
    )
    office.drop("invoice.png", invoice.read_bytes())
    office.drain()
    for name, source in zip(("amount", "test_amount"), blocks("python", "docs/plugins.md"), strict=True):
        office.plugin(name, source)
    (office.root / "config.yaml").write_text(blocks("yaml", "docs/plugins.md")[0])

    assert "1 passed" in shell("pytest plugins", office.root)
    assert "-> departments/approvals/" in shell(blocks("sh", "docs/plugins.md")[0], office.root)
