from pathlib import Path

import pytest

from sortroom import specimens
from sortroom.config import Config
from sortroom.errors import ConfigError
from sortroom.findings import best
from sortroom.testing import analyze
from sortroom_timestamp import PaperStamps
from tests.timestamp.drawn import findings, letter, rubber_stamped, values, write

HEADER = [(0.4, 0.2, "MAR-18-2024 04:41 PM"), (3, 0.2, "FERNHILL 555 010 0199"), (7.2, 0.2, "P.01")]


@pytest.mark.parametrize("angle", [0, 90])
def test_reads_a_fax_header(angle: int, tmp_path: Path) -> None:
    page = write(letter(), HEADER, points=9).rotate(angle, expand=True)
    found = findings(page, tmp_path, PaperStamps)
    assert [(f.key, f.value, f.details["kind"]) for f in found] == [
        ("stamp_date", "2024-03-18", "fax"),
        ("stamp_time", "16:41:00", "fax"),
    ]


def test_reads_the_header_of_a_page_faxed_foot_first(tmp_path: Path) -> None:
    page = write(letter().rotate(180), HEADER, points=9)
    assert values(findings(page, tmp_path, PaperStamps), "stamp_date") == ["2024-03-18"]


@pytest.mark.parametrize(
    ("lines", "inches", "angle", "ink"),
    [
        (["RECEIVED", "MAR 18 2024"], (5, 0.7), 0, "black"),
        (["RECEIVED", "MAR 18 2024"], (3, 9), -35, "black"),
        (["EINGEGANGEN", "18.03.2024"], (1, 8), 8, "black"),
        (["18 MAR 2024"], (3, 9), 170, "black"),
        (["RECEIVED", "MAR 18 2024"], (2, 4.6), 15, "#3040c0"),
    ],
)
def test_reads_a_rubber_stamp_anywhere_and_at_any_angle(lines, inches, angle, ink, tmp_path: Path) -> None:
    page = rubber_stamped(letter(), lines, inches, angle, ink)
    found = best(findings(page, tmp_path, PaperStamps), "stamp_date")
    assert found and found.box and (found.value, found.details["kind"]) == ("2024-03-18", "rubber")
    assert 0 < found.box.x * 8.27 - inches[0] < 1.2 and 0 < found.box.y * 11.69 - inches[1] < 1.2


def test_of_two_stamps_the_one_with_the_time_is_the_more_confident(tmp_path: Path) -> None:
    page = rubber_stamped(write(letter(), HEADER, points=9), ["RECEIVED", "MAR 20 2024"], (3, 9), 0)
    found = sorted(findings(page, tmp_path, PaperStamps), key=lambda finding: -finding.confidence)
    assert values(found, "stamp_date") == ["2024-03-18", "2024-03-20"]


def test_a_rubber_stamp_is_not_the_date_of_the_document(tmp_path: Path) -> None:
    page = rubber_stamped(letter(), ["RECEIVED", "MAR 18 2024"], (5, 0.7), 2)
    assert values(findings(page, tmp_path), "document_date") == ["2024-03-14"]


@pytest.mark.parametrize(
    "typed", ["14 March 2024", "MAR 14 2024", "Received: 14 MAR 2024", "14.03.2024 10:30"]
)
def test_a_typed_date_is_not_a_stamp(typed: str, tmp_path: Path) -> None:
    assert findings(specimens.letter(None, typed), tmp_path, PaperStamps) == []


@pytest.mark.parametrize("enabled", [True, False])
def test_follows_the_timestamp_settings_with_that_analyzer_on_or_off(enabled: bool, tmp_path: Path) -> None:
    page = rubber_stamped(letter(), ["RECEIVED", "18 MAJ 2024"], (3, 9), 0)
    page.save(tmp_path / "scan.png", dpi=page.info["dpi"])
    config = Config(settings={"timestamp": {"enabled": enabled, "languages": ["sv"]}})
    assert values(analyze(PaperStamps, tmp_path / "scan.png", config=config), "stamp_date") == ["2024-05-18"]


def test_a_mistake_in_the_settings_that_it_follows_is_named() -> None:
    config = Config(settings={"timestamp": {"enabled": False, "langauges": ["sv"]}})
    with pytest.raises(ConfigError, match=r"settings\.timestamp\.langauges: .* `languages`"):
        PaperStamps(PaperStamps.Settings(), config)
