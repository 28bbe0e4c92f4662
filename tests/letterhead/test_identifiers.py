import pytest

from sortroom import find_ibans, is_stock_word
from sortroom_letterhead.identifiers import find


@pytest.mark.parametrize(
    "spellings",
    [
        ("Tel 01279 460 118", "+44 (0)1279 460118", "Phone: 01279-460118"),
        ("www.birchwood.co.uk", "Mail: ACCOUNTS@Birchwood.co.uk", "https://www.birchwood.co.uk/pay"),
        ("USt-IdNr. DE136695976", "DE 136 695 976"),
        ("IBAN: GB29 NWBK 6016 1331 9268 19 BIC NWBKGB2L", "GB29NWBK60161331926819"),
    ],
)
def test_an_identifier_is_the_same_however_it_is_printed(spellings):
    [keys] = {tuple((found.kind, found.key) for found in find(text)) for text in spellings}
    assert len(keys) == 1


@pytest.mark.parametrize(
    "text", ["Invoice 20240314", "14.03.2024 12:30", "VAT 19% 1,250.00", "www.facebook.com", "DE136695977"]
)
def test_other_numbers_and_public_hosts_are_none(text):
    assert find(text) == []


def test_an_iban_needs_its_checksum_and_a_heading_is_a_stock_word():
    assert list(find_ibans("to GB29 NWBK 6016 1331 9268 19.")) == [("GB29NWBK60161331926819", 3, 30)]
    assert list(find_ibans("to GB28 NWBK 6016 1331 9268 19.")) == []
    assert [is_stock_word(word) for word in ("rechnung", "visa", "birchwood")] == [True, True, False]
