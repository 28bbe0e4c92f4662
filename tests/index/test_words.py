"""One table of queries, which both databases must answer alike."""

import pytest
from sqlalchemy import select

from sortroom import operations
from sortroom.index.schema import vocabulary
from tests.office import ADA, only
from tests.pages.files import text_pdf

FILLER = " ".join(f"filler{number % 97}" for number in range(17_000))
TEXTS = {
    "a": "Gartenstraße 7, große Fläche von 54 m² für Herrn Köhler",
    "b": "Gartenstrasse 9, Herr Koehler, 20 m2",
    "c": "Kohler ships to Wrocław, Tromsø and İzmir. Œuvre",
    "d": "ΤΙΜΟΛΟΓΙΟ ΠΩΛΗΣΗΣ για τους πελάτες",
    "e": "Three parcels and two policies; les journaux; le fatture; die Verträge und Mahnungen",
    "f": "One parcel, one policy, un journal, una fattura, der Vertrag, die Mahnung",
    "g": "Ihre Gebäudeversicherung, die Mietvertragsnummer und das Zollamt",
    "h": "Versicherung",
    "i": "今月の納品書を\n同封します。Kestrel株式会社 2024年",
    "j": "请查收本月的发票和合同",
    "k": "IBAN GB82 WEST 1234 5698 7654 32 BIC WESTGB22\nTel. (030) 123 45-67\nVAT DE123456789",
    "l": "Konto GB82WEST12345698765432, Telefon 0301234567, Summe 12.500,00",
    "m": "item " * 300 + "item paid",
    "n": f"{FILLER} final notice " + "x" * 400_000 + " overdue amount",
    "o": "notice that the final item is an email, paid by car",
    "p": "10,00 20,00 30,00 with care",
}
QUERIES = {  # the exact matches, and after the bar the others
    "Gartenstrasse": "b|a",
    "gartenstraße": "a|b",
    '"grosse flaeche"': "|a",
    "gartenstrass*": "b|a",
    "Köhler": "ac|b",
    "Koehler": "b|ac",
    "m2": "b|a",
    "m²": "a|b",
    "wroclaw tromso izmir oeuvre": "|c",
    "Tromsoe": "|c",
    "τιμολόγιο πώλησης": "|d",
    "πελατες": "|d",
    "ΤΟΥΣ": "d|",
    "parcel policy journal fattura vertrag mahnung": "f|e",
    "parcels policies journaux fatture verträge mahnungen": "e|f",
    '"parcel"': "f|",
    "car": "o|",
    "Versicherung": "h|g",
    "Versicherungen": "|gh",
    "gebaeude": "|g",
    "zoll nummer vertrag": "|g",
    "sich": "|gh",
    "parc": "|",
    "納品書": "|i",
    "納品書を同封": "|i",
    "kestrel 会社 2024": "|i",
    "納書": "|",
    "发票 合同": "|j",
    "GB82WEST12345698765432": "l|k",
    "gb82 west 1234 5698 7654 32": "k|l",
    "GB82-WEST-12345698765432": "|kl",
    '"GB82 WEST 123456 98765432"': "|kl",
    "GB82WEST12345698765433": "|",
    "0301234567": "l|k",
    "030/1234567": "|kl",
    "DE 123 456 789": "|k",
    "12500": "|l",
    "10002000": "|",
    "e-mail": "|o",
    '"item paid"': "m|",
    '"final notice"': "n|",
    '"overdue amount"': "n|",
    '"paid item"': "|",
}


@pytest.fixture
def found(room, receive):
    for name, text in TEXTS.items():
        receive(f"{name}.pdf", text)
    return lambda *words, **options: "".join(d.original_name[0] for d in room.index.search(*words, **options))


def test_each_query_finds_its_exact_matches_and_then_the_others(found):
    def parted(query, expected):
        results, exact = found(query), expected.index("|")
        return f"{''.join(sorted(results[:exact]))}|{''.join(sorted(results[exact:]))}"

    assert {query: parted(query, expected) for query, expected in QUERIES.items()} == QUERIES
    assert (found("Köhler"), found("Kohler")) == ("acb", "ca")


def test_paging_runs_from_the_exact_matches_into_the_others(found):
    for size in (1, 2):
        pages = [found("Koehler", limit=size, offset=offset) for offset in range(0, 5, size)]
        assert "".join(pages) == found("Koehler", limit=None) == "bca"


def test_a_snippet_marks_the_word_as_it_is_printed(found, room):
    queries = ("grosse", "gebaeude", "納品書", "GB82-WEST-12345698765432")
    marked = [room.index.search(query)[-1].snippet[1] for query in queries]
    assert marked == ["große", "Gebäudeversicherung", "納品書", "GB82 WEST 1234 5698 7654 32"]


def test_the_nearest_indexed_words_are_offered_where_they_find_something(room, receive):
    receive(text="Your reimbursernent and inv0ice", sender="Bank")
    trashed = receive(text="a barometer")
    assert room.index.suggest("reimbursement") == ["reimbursernent"]
    assert room.index.suggest('your "invoice"') == ['your "inv0ice"']
    assert room.index.suggest("tour") == ["your"]
    assert room.index.suggest("invoice", status="review") == room.index.suggest("zeppelin") == []
    assert room.index.suggest("barometre") == ["barometer"]
    operations.delete(room, ADA, trashed.id)
    assert room.index.suggest("barometre") == []


def test_a_word_leaves_the_vocabulary_with_the_last_document_that_has_it(room, receive):
    def words():
        with room.index.database.read() as connection:
            return set(connection.scalars(select(vocabulary.c.word))) - {"scan", "pdf"}

    first, second = receive(text="Hausverwaltung Köhler"), receive(text="Köhler")
    operations.set_value(room, ADA, first.id, "tenant", "Wolstenholme")
    operations.set_value(room, ADA, first.id, "tenant", "Wolf")
    assert words() == {"hausverwaltung", "kohler", "wolf"}
    operations.erase(room, ADA, first.id)
    assert words() == {"kohler"}
    operations.erase(room, ADA, second.id)
    assert words() == set()


def test_search_follows_a_renamed_sender(room, receive):
    operations.add_sender(room, ADA, "Bank", "finance")
    receive(sender="Bank")
    operations.rename_sender(room, ADA, "Bank", "青葉銀行 Süd")
    assert [len(room.index.search(query)) for query in ("bank", "銀行 sued")] == [0, 1]


def test_the_command_and_the_desk_offer_the_nearest_words(office, serve):
    office.configure(settings=only("text"), desk={"port": 0})
    office.drop("a.pdf", text_pdf(["The rnortgage is repaid"]))
    office.drain()
    assert "nearest indexed words: rnortgage" in office.run("search", "mortgage").stderr
    with serve(office) as (_, client):
        assert client.get("/api/suggestions", params={"q": "mortgage"}).json() == ["rnortgage"]
        assert 'href="/search?q=rnortgage"' in client.get("/search", params={"q": "mortgage"}).text
