from datetime import date, time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sortroom.dates import Context, Grammar, settle, time_beside
from sortroom_timestamp import TimestampSettings
from sortroom_timestamp.imprints import imprinted_date

TODAY = date(2026, 6, 15)
GRAMMAR = Grammar(TimestampSettings().languages, today=TODAY)


def days(text: str, grammar: Grammar = GRAMMAR) -> list[str]:
    return [str(day) for written in grammar.dates(text) for day in sorted(written.days)]


def settled(text: str, rest: str = "", order: str | None = None, is_slip: bool = False) -> str | None:
    grammar = Grammar(GRAMMAR.languages, order, TODAY)
    result = settle(grammar.dates(text)[0], order, Context(grammar.dates(rest), rest, is_slip))
    return result and str(result.day)


@pytest.mark.parametrize(
    "text",
    [
        *("August 21, 2019", "21st of August 2019", "Aug. 21 '19", "21-Aug-19", "AUG 2 1 2019", "AUG212019"),
        *("21. August 2019", "le 21 août 2019", "21 de agosto de 2019", "21 augustus 2019", "21 agosto 2019"),
        *("21 de ago. de 2019", "2019-08-21", "2019/8/21", "2019年08月21日", "21.08.19", "8/21/2019"),
        *("2019-08-21T10:00:00Z", "Wed Aug 21 10:00:00 UTC 2019", "13:2921.08.2019", "21.08.19 20:19"),
    ],
)
def test_reads_the_usual_ways_of_writing_a_date(text: str) -> None:
    assert days(text) == ["2019-08-21"]


@pytest.mark.parametrize("text", ["Apr11 11, 1963", "April ll, 1963", "Aprll 11, 1963", "04, 11 .1963"])
def test_allows_for_misread_characters(text: str) -> None:
    assert "1963-04-11" in days(text)


@pytest.mark.parametrize(
    "text",
    [
        *("© 2019 Acme", "March 2019", "1,20.45", "12.50 EUR", "Tel. 040-32-08-83-63", "10.0.12.14"),
        *("AB-12-34", "31/02/2019", "50/715/01221", "12 Market 2019", "May 12:30", "1.2.3"),
    ],
)
def test_other_numbers_are_not_dates(text: str) -> None:
    assert days(text) == []


def test_month_names_come_from_the_configured_languages() -> None:
    assert days("3 października 19") == days("3 Ekim 19") == []
    assert days("3 października 19", Grammar(("pl",))) == ["2019-10-03"]


@pytest.mark.parametrize(
    "text",
    [
        "14 marca 2024 r.",
        "14. Mrz 2024",
        "2024. március 14.",
        "2024 m. kovo 14 d.",
        "14 марта 2024 г.",
        "令和6年3月14日",
        "2024 年 3 月 14 日",
        "二〇二四年三月十四日",
        "2024년 3월 14일",
        "70204455/14.03.2024",
        "14demarde2024",
    ],
)
def test_other_languages_and_calendars_need_no_setting(text):
    assert days(text) == ["2024-03-14"]


@pytest.mark.parametrize("text", ["April 11, 19", "11 April 19, 63"])
def test_what_a_smudge_leaves_of_a_year_is_no_date(text):
    assert "2019-04-11" not in days(text)


@pytest.mark.parametrize(
    "text", ["14 Μαρτίου 2024", "14 ΜΑΡΤΙΟΥ 2024", "14 Ma\u0308rz 2024", "２０２４／０３／１４"]
)
def test_accents_and_width_make_no_difference(text: str) -> None:
    assert days(text, Grammar(("el", "de"))) == ["2024-03-14"]


def test_a_two_digit_year_never_lands_in_the_future() -> None:
    assert days("15.06.26") == ["2026-06-15"]
    assert days("16.06.26") == ["1926-06-16"]


@pytest.mark.parametrize("order", [None, "DMY", "MDY", "YMD"])
def test_a_leading_full_year_is_always_year_month_day(order: str | None) -> None:
    assert settled("2019.03.04", order=order) == "2019-03-04"


def test_the_order_setting_only_breaks_ties() -> None:
    assert settled("03/04/2019") is None
    assert settled("03/04/2019", order="DMY") == "2019-04-03"
    assert settled("03/04/2019", order="MDY") == "2019-03-04"
    assert settled("19/03/04", order="YMD") == "2019-03-04"
    assert settled("13/04/2019", order="MDY") == "2019-04-13"


@pytest.mark.parametrize("rest", ["due 04/18/2019", "on 4 March 2019", "No. 77201903041"])
def test_the_rest_of_the_document_outranks_the_order_setting(rest: str) -> None:
    assert settled("03/04/2019", rest, order="DMY") == "2019-03-04"


def test_dates_that_disagree_on_the_order_settle_nothing() -> None:
    assert settled("03/04/2019", "04/18/2019 and 19/04/2019") is None


def test_a_weekday_settles_the_order() -> None:
    assert settled("Mon 03/04/2019", order="DMY") == "2019-03-04"


def test_a_us_address_settles_a_receipt_but_not_a_letter() -> None:
    address = "Springfield, IL 62701"
    assert settled("03/04/2019", address, "DMY", is_slip=True) == "2019-03-04"
    assert settled("03/04/2019", address, "DMY") == "2019-04-03"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2019/08/21 14:05:09", time(14, 5, 9)),
        ("2:05 pm 21 Aug 2019", time(14, 5)),
        ("08/21/2019 12:10AM", time(0, 10)),
        ("08/21/2019 12:10 p.m.", time(12, 10)),
        ("2019-08-21 25:61", None),
    ],
)
def test_reads_the_time_on_either_side_and_either_clock(text: str, expected: time | None) -> None:
    found = time_beside(text, GRAMMAR.dates(text)[0])
    assert (found and found.value) == expected


@pytest.mark.parametrize("text", ["'98 7 14", "7 14 '98", "14 7'98", "98. 7.14", "7 14 1998"])
def test_reads_the_forms_of_a_film_imprint(text: str) -> None:
    written = imprinted_date(text, GRAMMAR, glows=True)
    assert written and written.days == {date(1998, 7, 14)}


def test_three_bare_numbers_are_a_date_only_if_they_glow() -> None:
    assert imprinted_date("14 7 98", GRAMMAR, glows=False) is None


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from([*"0129/.-:', lİß²٣ﬁ", "19", "20", "May ", "0ct", "Mon "])).map("".join))
def test_any_text_gives_dates_that_lie_within_it(text: str) -> None:
    for written in GRAMMAR.dates(text):
        assert text[written.start : written.end] == written.text
        assert written.days


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("03/27/2018:36 ACME", "2020-03-27 18:36:00"),
        ("NOV 23'896:50PM PAGE 1", "1989-11-23 18:50:00"),
        ("Jan-06-11 05:54pP.02", "2011-01-06 17:54:00"),
        ("13-JUL-1999 02:52 P.02", "1999-07-13 02:52:00"),
    ],
)
def test_a_fax_line_that_lost_its_spaces_keeps_its_year_and_its_half_of_the_day(text, moment):
    [written] = Grammar().dates(text)
    assert f"{min(written.days)} {time_beside(text, written).value}" == moment
