import runpy
import shutil
import subprocess
import sys
import tomllib

from sortroom import separator, testing
from sortroom_barcode import Barcodes
from tests.office import REPOSITORY, encoded, only
from tests.pages.files import text_pdf

ROUTER = """
import click
from sortroom import Router, Section, hookimpl

class ByCountry(Router):
    name, needs = "country", ("vin",)
    class Settings(Section):
        home: str
    def choose(self, findings):
        if any(f.key == "vin" and not f.value.startswith(self.settings.home) for f in findings):
            return "foreign"

@click.command()
@click.pass_obj
def where(load):
    click.echo(load().review.name)

@hookimpl
def sortroom_routers():
    return [ByCountry]

@hookimpl
def sortroom_commands():
    return [where]
"""
VIN = "1M8GDM9AXKP042788"
VEHICLES = [f"Serviced: {VIN}", "Mistyped: 1M8GDM9AXKP042789"]


def test_the_example_finds_only_valid_vehicle_numbers(tmp_path):
    (tmp_path / "a.pdf").write_bytes(text_pdf(VEHICLES))
    found = testing.analyze(
        runpy.run_path(str(REPOSITORY / "plugins/vehicle.py"))["Vehicle"], tmp_path / "a.pdf"
    )
    assert [(f.key, f.value) for f in found] == [("vin", VIN)]


def test_a_new_plugin_is_applied_to_the_index_and_moves_only_when_asked(office):
    office.configure(settings=only("text"), path="{{ name }}")
    office.drop("a.pdf", text_pdf(VEHICLES))
    office.drain()
    shutil.copy(REPOSITORY / "plugins/vehicle.py", office.root / "plugins")
    office.plugin("country", ROUTER)
    assert "settings.country.home" in office.run("reanalyze", code=2).stderr
    office.configure(settings={**only("text"), "country": {"home": "DE"}}, path="{{ finding('vin') }}")

    [dry] = office.json("reanalyze", "--move", "--dry-run")
    assert dry["moves_to"] == f"departments/foreign/{VIN}.pdf"
    assert office.json("search", "--finding", "vin") == []

    assert f"vin={VIN}" in office.json("reanalyze")[0]["found"]
    assert [d["status"] for d in office.json("search", "--finding", f"vin={VIN.lower()}")] == ["review"]

    office.run("reanalyze", "--move")
    assert list(office.files("departments")) == [f"foreign/{VIN}.pdf"]
    assert office.rows()[0]["decided_by"] == "plugin country"
    assert office.run("where").stdout == "review\n"


def test_a_new_plugin_passes_its_own_test(office):
    office.run("plugins", "new", "order_number")
    subprocess.run([sys.executable, "-m", "pytest", "-q", "plugins"], cwd=office.root, check=True)
    assert {"name": "order_number.py", "analyzers": ["order_number"]}.items() <= office.json("plugins")[
        -1
    ].items()
    assert "exists" in office.run("plugins", "new", "order_number", code=1).stderr


def test_a_package_is_found_by_its_entry_point(office, tmp_path):
    office.run("plugins", "new", "order", "--package")
    site = office.root / "sortroom-order"
    points = tomllib.loads((site / "pyproject.toml").read_text())["project"]["entry-points"]["sortroom"]
    (info := site / "sortroom_order-0.1.0.dist-info").mkdir()  # what an installer would write
    (info / "METADATA").write_text("Name: sortroom-order\nVersion: 0.1.0\n")
    (info / "entry_points.txt").write_text(
        "[sortroom]\n" + "".join(f"{k} = {v}\n" for k, v in points.items())
    )
    office.environment["PYTHONPATH"] = str(site)
    office.configure(settings=only("text"), rules=[{"when": {"order": "A7"}, "department": "sales"}])
    office.drop("a.pdf", text_pdf(["Reference: A7"]))
    assert office.drain()["a.pdf"]["department"] == "sales"


def test_barcodes_are_found_with_their_format_and_place(tmp_path):
    (tmp_path / "a.png").write_bytes(encoded(separator.sheet("HR-17").rotate(90, expand=True)))
    found = testing.analyze(Barcodes, tmp_path / "a.png")
    assert {(f.value, f.details["format"]) for f in found} == {("HR-17", "Code128"), ("HR-17", "QRCode")}
    assert all(0 < f.box.width < 0.4 for f in found)
