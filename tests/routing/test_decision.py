from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sortroom.config import Config
from sortroom.findings import Finding
from sortroom.names import free_path, safe_name
from sortroom.routing.decision import decide, destination
from sortroom.routing.evidence import Evidence, Origin

BANK = Finding("sender", "Bank", 0.9, details={"department": "finance"})
ORIGIN = Origin("scan.pdf", "fax", "north/urgent", "2025-01-31")


def place(findings, origin=ORIGIN, **keys):
    config, evidence = Config.model_validate(keys), Evidence(origin, findings)
    decision = decide(evidence, config)
    return decision, destination(decision, evidence, config).as_posix()


def test_with_no_rule_the_logo_decides_and_doubt_goes_to_review():
    assert place([BANK])[1] == "departments/finance/2025-01-31-arrived_Bank_scan.pdf"
    assert place([])[1] == "review/scan.pdf"
    guess = Finding("sender_suggestion", "Bank", details={"reason": "only in the footer"})
    assert place([guess])[0].reason == "only in the footer"
    assert place([Finding("sender", "Bank")])[0].reason == "Bank is taught under no department"


@pytest.mark.parametrize(
    ("when", "matches"),
    [
        ({"sender": "BANK"}, True),
        ({"sender": ["Shop", "Bank"]}, True),
        ({"sender": "Ban"}, False),
        ({"sender": {"contains": "ban"}}, True),
        ({"sender": "Bank", "inbox": "post"}, False),
        ({"inbox": "fax", "subfolder": "north"}, True),
        ({"subfolder": "nor"}, False),
        ({"name": {"pattern": r"\.pdf$"}}, True),
        ({"words": ["final reminder", "gebuhr"]}, True),
        ({"words": ["final reminder", "thanks"]}, False),
        ({"words": "remind"}, False),
        ({"barcode": {"pattern": "^HR-"}}, True),
        ({"iban": {}}, False),
        ({"amount": {"more_than": 5000}}, True),
        ({"amount": {"more_than": 5000, "less_than": 5100}}, False),
    ],
)
def test_conditions(when, matches):
    findings = [
        BANK,
        Finding("text", "FINAL\nreminder: Gebühr"),
        Finding("barcode", "HR-7"),
        Finding("amount", "€ 5.200,50"),
    ]
    decision, _ = place(findings, rules=[{"when": when, "department": "ruled"}])
    assert decision.department == ("ruled" if matches else "finance")


def test_the_first_matching_rule_decides_and_says_why():
    rules = [
        {"when": {"inbox": "post"}, "department": "a"},
        {"name": "Check faxes", "when": {"inbox": "fax"}, "review": True},
        {"when": {"sender": "Bank"}, "department": "b"},
    ]
    decision, _ = place([BANK], rules=rules)
    assert (decision.status, decision.sender, decision.reason) == (
        "review",
        "Bank",
        "rule 2 (Check faxes): inbox is 'fax'",
    )


@pytest.mark.parametrize(
    ("amount", "department"),
    [
        ("5,200.00", "large"),
        ("1 234 567", "large"),
        ("12,50", "finance"),
        ("-9000", "finance"),
        ("1,250", "finance"),
        ("7,250", None),
        ("n/a", None),
    ],
)
def test_a_number_that_could_fall_either_side_goes_to_review(amount, department):
    rules = [{"when": {"amount": {"more_than": 5000}}, "department": "large"}]
    assert place([BANK, Finding("amount", amount)], rules=rules)[0].department == department


def test_a_failed_analyzer_matters_only_if_the_decision_hangs_on_it():
    findings = [BANK, Finding("problem", "sums failed", details={"keys": ["amount"]})]
    needed = place(findings, rules=[{"when": {"amount": {}, "sender": "Bank"}, "department": "a"}])[0]
    assert (needed.status, "sums failed" in needed.reason) == ("review", True)
    assert (
        place(findings, rules=[{"when": {"amount": {}, "sender": "Shop"}, "department": "a"}])[0].status
        == "filed"
    )


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("{{ date }}_{{ sender }}_{{ name }}", "2019-07-14_scan.pdf"),
        ("{{ sender }} - {{ name }}", "scan.pdf"),
        ("{{ sender }}/{{ stamp_date[:4] }}/{{ stem }}_{{ sender }}", "2019/scan.pdf"),
        ("{{ year }}/{{ month }}/{{ finding('number') }}", "2019/07/A_1.pdf"),
        ("{{ sender }}", "scan.pdf"),
        ("../../{{ name }}", "scan.pdf"),
        ("/etc/{{ name }}", "etc/scan.pdf"),
    ],
)
def test_missing_parts_of_a_path_drop_out_neatly(template, expected):
    findings = [Finding("stamp_date", "2019-07-14"), Finding("number", "A/1")]
    rules = [{"when": {"inbox": "fax"}, "department": "d", "path": template}]
    assert place(findings, rules=rules)[1] == f"departments/d/{expected}"


AWKWARD = st.text(st.characters() | st.sampled_from("./\\ \0\udce9"), max_size=300) | st.sampled_from(
    ["..", "NUL", "aux.txt"]
)


@given(name=AWKWARD, value=AWKWARD)
def test_no_name_or_finding_leads_out_of_the_department(name, value):
    template = "{{ finding('k') }}/{{ finding('k') }}{{ name }}"
    path = Path(place([BANK, Finding("k", value)], Origin(name, day="2025-01-31"), path=template)[1])
    assert path.parts[:2] == ("departments", "finance")
    assert 3 <= len(path.parts) <= 4
    assert all(
        part == safe_name(part) and part[0] != "." and len(part.encode()) <= 245 for part in path.parts
    )


def test_a_taken_name_gets_the_next_counter(tmp_path):
    for _ in range(12):
        free_path(tmp_path / "scan.pdf").touch(exist_ok=False)
    assert {path.name for path in tmp_path.iterdir()} == {
        "scan.pdf",
        *(f"scan-{n}.pdf" for n in range(2, 13)),
    }


def test_a_pattern_that_takes_too_long_sends_the_scan_to_review():
    rules = [{"when": {"name": {"pattern": r"^(a|aa)+\1b"}}, "department": "post"}]
    decision, _ = place([BANK], Origin("a" * 80 + "cb", day="2025-01-31"), rules=rules)
    assert (decision.status, "takes too long" in decision.reason) == ("review", True)
