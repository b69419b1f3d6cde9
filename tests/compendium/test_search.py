import pytest

from compendium.search import Rank, search
from compendium.topics import topics_of
from tests.helpers import CURRENT, IN_CI, REGISTRY

BASE = f"/rules/{CURRENT}"
EDITION = REGISTRY.edition(CURRENT)


def first(query):
    return search(EDITION, query)[0].topic


@pytest.mark.parametrize(
    ("query", "name", "whose"),
    [
        ("climb", "Climb", "Core rules"),
        ("how do I climb?", "Climb", "Core rules"),
        ("falling", "Fall", "Core rules"),
        ("morale check", "Morale", "Core rules"),
        ("moral chek", "Morale", "Core rules"),
        ("line of sight", "Line of Sight", "Core rules"),
        ("line of site", "Line of Sight", "Core rules"),
        ("armor", "Armour", "Core rules"),
        ("fear", "FEAR", "Core rules"),
        ("Relic Hunt", "Relic Hunt", ""),
        ("relic hunt deployment", "Deployment", "Claim No Man’s Land, Relic Hunt and Armoured Train"),
        ("loudspeakers", "Loudspeakers ACTION", "Trench Pilgrims"),
        ("away serpents", "Away Serpents! ACTION", "Éire Rangers"),
        ("wretched cruel helmet", "May a Wretched of the Court have a Cruel Helmet?", "Firestep’s reading"),
    ],
)
def test_the_answer_comes_first_and_says_whose_it_is(query, name, whose):
    assert (first(query).name, first(query).whose) == (name, whose)


def test_a_deed_of_several_scenarios_is_one_hit_that_names_them():
    (deed,) = (hit.topic for hit in search(EDITION, "Hold Your Ground") if hit.rank is Rank.NAME)
    having = [each.name for each in EDITION.scenarios.values() if deed.name in [d.name for d in each.deeds]]
    assert (deed, list(deed.owners)) == (first("Hold Your Ground"), having)


def test_core_rules_lead_then_names_then_texts():
    ranks = dict.fromkeys(hit.rank for hit in search(EDITION, "dash"))
    assert list(ranks) == [Rank.CORE_NAME, Rank.NAME, Rank.TEXT]


def test_a_long_text_is_cut_to_the_words_that_matched():
    (hit,) = (hit for hit in search(EDITION, "climbing") if hit.topic.name == "Dragged Forwards")
    assert [text for text, is_match in hit.excerpt if is_match] == ["Climb"]
    assert hit.excerpt[0][0].startswith("…")


@pytest.mark.parametrize("query", ["!!", "qqqzzzxx", "\x00"])
def test_nonsense_finds_nothing(query):
    assert search(EDITION, query) == []


def test_an_address_with_a_query_shows_it_and_its_hits(db, client):
    text = client.get(BASE, {"q": "<climb>"}).text
    assert 'value="&lt;climb&gt;"' in text
    assert all(part in text for part in ("reference#core-climb-jump-and-fall-1", "<mark>Climb</mark>"))


def test_a_hit_links_to_its_very_place(db, client):
    queries = ["climb", "morale", "Hold Your Ground", "loudspeakers", "speak a blessing", "lost arm"]
    of_each_kind = {topic.kind: topic for topic in topics_of(EDITION) if "#" in topic.url}
    for topic in [*map(first, queries), *(of_each_kind.values() if IN_CI else ())]:
        page, anchor = topic.url.split("#")
        assert f'id="{anchor}"' in client.get(page).text, topic.url


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("move", "In melee, stay within"),
        ("down", "BLOOD MARKER"),
        ("diving charge", "next attack only"),
        ("jump a gap", "any rise. Run-up and gap"),
        ("line of sight", "hands, feet"),
        ("oval base", "longer side"),
        ("within", "range of itself"),
        ("loudspeakers", "the Prophet and all friends"),
        ("speak a blessing", "the bearer or a friend"),
        ("bagpipes", "the bearer too"),
        ("away serpents", "BLOOD MARKER"),
        ("eye of god", "BLOOD MARKER"),
    ],
)
def test_a_reminder_has_what_the_book_says(query, words):
    assert any(words in hit.topic.text for hit in search(EDITION, query)[:2])


def test_when_nothing_has_every_word_the_best_with_some_are_shown_as_such(db, client):
    assert first("fall damage").name == "Fall"
    pages = [client.get(BASE, {"q": query}).text for query in ("fall damage", "fall")]
    assert ["These have some of them" in page for page in pages] == [True, False]
