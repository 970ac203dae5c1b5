"""Every party here is invented."""

import random
from datetime import UTC, date, datetime

import numpy as np
import polars as pl
import pytest

from cashops.access import approvals
from cashops.core.errors import Refused
from cashops.domains.counterparties.conforming import vocabulary
from cashops.domains.counterparties.screening import cascade, ceilings, comparing, matches, name_scores
from cashops.domains.counterparties.screening.actions import ClearHit, ConfirmHit, ReopenHit
from cashops.domains.counterparties.watchlists.tables import WATCHLIST_ENTRIES
from cashops_tests.domains.counterparties.register import ANALYST

PEOPLE = "record_id,name,owner_record_id,role,ownership_percent"
LIST = "entry_id,name,entry_type,date_of_birth"
HITS = """select record_id, relation, is_blocking, state from counterparties.screening_hits
    join counterparties.entity_members using (counterparty_id) order by all"""


def scores(*pairs):
    """Each pair is a party's columns and an entry's. Null is no hit."""
    parties = [{"party_id": str(n), "is_former": False} | party for n, (party, _) in enumerate(pairs)]
    entries = [{"list": "a", "entry_id": str(n)} | entry for n, (_, entry) in enumerate(pairs)]
    found = matches.find(
        pl.DataFrame(parties, matches.PARTIES), WATCHLIST_ENTRIES.frame(entries), vocabulary.build({}), 0.8
    )
    own = dict(found.filter(pl.col("party_id") == pl.col("entry_id")).select("party_id", "score").rows())
    return [own.get(str(n)) for n in range(len(pairs))]


def verdicts(kind, cases):
    found = scores(*(({"written": ours}, {"name": theirs, "entry_type": kind}) for ours, theirs in cases))
    return {case: score is not None for case, score in zip(cases, found, strict=True)}


def test_names_of_people():
    cases = {
        ("Halvorsk, Dmitri", "Dmitri HALVORSK"): True,
        ("Дмитрий Халворск", "Dmitri Halvorsk"): True,
        ("D. Halvorsk", "Dmitri Halvorsk"): True,
        ("Dr Dmitri Halvorsc", "Dmitri Petrovich Halvorsk"): True,
        ("Abdulkarim Zahrawi", "Abdul Karim al-Zahrawi"): True,
        ("منصور الزهراوي", "Mansur Zahrawi"): True,
        ("Ivo Brandt aka Dmitri Halvorsk", "Dmitri Halvorsk"): True,
        ("The Dmitri Halvorsk Family Trust", "Dmitri Halvorsk"): True,
        ("MARIA JOSE DE SA", "Maria Jose de Sa"): True,
        ("DMITRI HALVO", "Dmitri Halvorsk"): True,
        ("Dmitri Halverst", "Dmitri Halvorsk"): True,
        ("Halvorsk", "Dmitri Halvorsk"): False,
        ("Anna Halvorsk", "Dmitri Halvorsk"): False,
        ("K. Halvorsk", "Dmitri Halvorsk"): False,
        ("Dmitri Ivanovich Halvorsk", "Dmitri Petrovich Halvorsk"): False,
        ("Dmitri Halvorsk Bakery Ltd", "Dmitri Halvorsk"): False,
    }
    assert verdicts("individual", list(cases)) == cases


def test_names_of_companies():
    cases = {
        ("TALLOW MARINE LIMITED", "Tallow Marine Ltd"): True,
        ("ООО Северный Ветер", "Severnyy Veter LLC"): True,
        ("Sea Wren Shipping", "Seawren Shipping Co"): True,
        ("Quillon Advisry", "Quillon Advisory Ltd"): True,
        ("FENWICK MARLB", "Fenwick Marlborough Ltd"): True,
        ("Alder Trading Company", "Quartz Trading Company"): False,
        ("Trading Company", "Trading Company"): False,
        ("General Trading Company", "Vesper General Trading Company"): False,
        ("Northpoint Fund II", "Northpoint Fund III"): False,
        ("Ocean Pearl Shipping", "Ocean Ruby Shipping"): False,
    }
    assert verdicts("company", list(cases)) == cases


def test_a_company_is_found_however_many_of_its_subsidiaries_are_listed():
    subsidiaries = [({"written": "Other"}, {"name": f"Vespergaz Branch {n}"}) for n in range(50)]
    assert scores(({"written": "PJSC Vespergaz"}, {"name": "Vespergaz", "entry_type": "company"}), *subsidiaries)[0]


@pytest.mark.parametrize("is_person", [True, False])
def test_no_pair_scores_above_its_ceiling(is_person):
    chance = random.Random(1)

    def slipped(name):
        for _ in range(chance.randrange(4)):
            at = chance.randrange(len(name) + 1)
            name = name[:at] + chance.choice(["", "", " ", "ou", "kh", *"aeisty4"]) + name[at + chance.randrange(2) :]
        return " ".join(name[: chance.choice([9, 14, 50, 50])].split()) or "a"

    words = ["d", "li", "kim", "ali", "abdul", "zahrawi", "halvorsk", "shchukin", "marlborough", "trading", "2"]
    names = [" ".join(chance.sample(words, chance.randint(1, 4))) for _ in range(1500)]
    others = [slipped(" ".join([*name.split(), *chance.sample(words, chance.randrange(2))])) for name in names]
    ours, theirs = (
        pl.DataFrame({"words": side, "lacks_vowels": [chance.random() < 0.1 for _ in side]}).with_row_index("row")
        for side in (names, others)
    )
    weights, each = {"trading": 0.3, "ali": 0.5}, np.arange(len(names))
    most = ceilings.ceilings(
        ceilings.Outlines(ours, weights), ceilings.Outlines(theirs, weights), each, each, is_person
    )
    pairs = zip(comparing.names_of(ours).values(), comparing.names_of(theirs).values(), strict=True)
    found = np.array([name_scores.score(*pair, weights, is_person) for pair in pairs])
    assert [(names[at], others[at]) for at in each[found > np.maximum(most, 0.65)]] == []
    assert (most < 0.8).sum() > 200


def test_what_else_is_known_strengthens_or_weakens_a_hit():
    party, entry = {"written": "Dmitri Halvorsk"}, {"name": "Dmitri Petrovich Halvorsk", "entry_type": "individual"}
    born, weak = party | {"born": date(1968, 4, 9)}, {"name": "Ivo Brandt", "weak_aliases": "Dmitri Halvorsk"}
    (
        plain,
        same_day,
        same_year,
        other_day,
        same_country,
        other_country,
        weak_alone,
        weak_and_born,
        by_number,
        among_words,
        roughly,
    ) = scores(
        (party, entry),
        (born, entry | {"date_of_birth": "1950; 09 Apr 1968"}),
        (born, entry | {"date_of_birth": "1966 to 1969"}),
        (born, entry | {"date_of_birth": "1941-01-01"}),
        (party | {"countries": ["KP"]}, entry | {"country": "Korea, North"}),
        (party | {"countries": ["FR"]}, entry | {"country": "Korea, North"}),
        (party, entry | weak),
        (born, entry | weak | {"date_of_birth": "24937"}),
        ({"written": "Renamed Ltd", "numbers": ["17317105"]}, {"name": "Tallow", "identifiers": "1; 017-317-105"}),
        (
            {"written": "Other Ltd", "numbers": ["7700000001"]},
            {"name": "Wren", "identifiers": "INN: 7700000001 KPP: 5"},
        ),
        (born, entry | {"date_of_birth": "circa 1964"}),
    )
    assert same_day > same_year > same_country > plain > (other_country or 0)
    assert other_day is None and weak_alone is None and weak_and_born and by_number and among_words
    assert roughly == plain


@pytest.mark.parametrize(
    ("holdings", "blocked"),
    [
        ("X A 50, A B 50, B C 40", "AB"),
        ("X A 25, Y A 25", "A"),
        ("X A 49.9, A B 100", ""),
        ("X A 50, X B 30, A B 20", "AB"),
        ("X A 50, A B 50, B A 50", "AB"),
        ("X A 40, A B 50, B A 10", ""),
        ("X A 100, A B 30, X B 30 beneficial_owner", "A"),
        ("X A 60 beneficial_owner", "A"),
        ("X A 60 director", "A"),
        ("X A 0 director", ""),
        ("X A 30, X A 30 director", ""),
    ],
)
def test_the_fifty_percent_rule_is_a_cascade(holdings, blocked):
    def party(letter):
        return f"P-{letter}" if letter in "XY" else f"CP-{letter}"

    ties = [
        cascade.Tie(party(owned), party(owner), owner, role[0] if role else "owner", float(percent))
        for owner, owned, percent, *role in map(str.split, holdings.split(","))
    ]
    found = cascade.reaches({"P-X": {"x"}, "P-Y": {"y"}}, {}, ties)
    assert "".join(sorted({each.counterparty_id[-1] for each in found if each.is_blocking})) == blocked


def test_a_share_that_is_a_band_counts_as_its_lower_end(register):
    register.write("data/inbox/watchlists/own/1.csv", LIST, "1,Dmitri Halvorsk,person,")
    bands = "50-75%", "more than 50%", "75% or more", "ownership-of-shares-75-to-100-percent", "25 to 50%", "under 75%"
    register.records("Quillon Ltd", "Fenwick Ltd", "Oakhurst Ltd", "Zephyr Ltd", "Tallow Ltd", "Marram Ltd")
    register.drop(
        "crm/people", PEOPLE, *(f"{key},Dmitri Halvorsk,,,{band}" for key, band in zip("abcdef", bands, strict=True))
    )
    assert [row[2] for row in register.rows(HITS)] == [True] * 4 + [False] * 2
    assert "owns at least 75%" in str(register.rows("select explanation from counterparties.screening_hits"))


def test_owners_officers_and_former_names_are_screened(register):
    register.write("data/inbox/watchlists/own/1.csv", LIST, "1,Dmitri Halvorsk,person,", "2,Tallow Marine,company,")
    register.records("Quillon Ltd", "Fenwick Ltd", "Oakhurst Ltd", "Zephyr Ltd", "Tallow Marine Ltd", "Clean Ltd")
    register.drop("crm/people", PEOPLE, "a,Dmitri Halvorsk,,,50", "b,,a,,50", "c,,b,,40", "d,D Halvorsk,,director,")
    register.drop("crm", "record_id,legal_name", "e,TM Global Supply Ltd")
    assert [row[:3] for row in register.rows(HITS)] == [
        *(("a", "owner", True), ("b", "indirect_owner", True), ("c", "indirect_owner", False)),
        *(("d", "officer", False), ("e", "itself", True)),
    ]
    [(why,)] = register.rows("select explanation from counterparties.screening_hits where legal_name = 'Fenwick Ltd'")
    assert why.startswith(
        "Quillon Ltd, which is blocked through its owners, owns 50%. Blocked parties own 50% together"
    )
    assert "3 open hits to clear or confirm, on 5 counterparties" in register.said("no_hit_is_open")
    assert not any(
        "Halvorsk" in reason for (reason,) in register.rows("select reason from counterparties.payment_holds")
    )


@pytest.mark.integration
def test_a_cleared_hit_stays_so_until_either_record_changes(register):
    def listed(number, *rows):
        register.write(f"data/inbox/watchlists/own/{number}.csv", LIST, *rows)

    def decide(kind):
        approvals.submit(register.project, ANALYST, kind(hit_id=hit.lower(), reason="Passport seen"), datetime.now(UTC))

    def states():
        return [row[2:] for row in register.on("2026-06-02").rows(HITS)]

    listed(1, "1,Dmitri Halvorsk,individual,")
    register.records("Quillon Ltd", "Fenwick Ltd")
    register.drop("crm/people", PEOPLE, "a,Dmitri Halvorsk,,,50", "b,,a,,50")
    register.publish()
    [(hit, version)] = register.published("select distinct hit_id, list_version from counterparties.screening_hits")
    decide(ConfirmHit)
    assert states() == [(True, "confirmed")] * 2
    decide(ReopenHit), decide(ClearHit)
    with pytest.raises(Refused, match="already cleared"):
        decide(ClearHit)
    listed(2, "1,Dmitri Halvorsk,individual,", "2,Someone Else,individual,")
    assert states() == [(False, "cleared")] and not register.rows("from counterparties.payment_holds")
    assert register.rows("select distinct list_version, reason from counterparties.hit_decisions") == [
        (version, "Passport seen")
    ]
    listed(3, "1,Dmitri Halvorsk,individual,1968")
    assert states() == [(True, "open")] * 2
    listed(4, "1,Dmitri Halvorsk,individual,", "3,Yet Another,individual,")
    assert states() == [(False, "cleared")]
    register.drop("crm/people", f"{PEOPLE},nationality", "a,Dmitri Halvorsk,,,50,CY")
    assert states() == [(True, "open")] * 2


@pytest.mark.integration
def test_only_the_parties_that_have_changed_are_screened_again(register, monkeypatch):
    register.write("data/inbox/watchlists/own/1.csv", LIST, "1,Tallow Marine,company,", "2,Sea Wren Shipping,company,")
    header, screened, find = "record_id,legal_name,op", [], matches.find
    register.drop("crm", header, "a,Tallow Marine Ltd,", "b,Sea Wren Shipping,", "c,Quillon Ltd,", "d,Fenwick Ltd,")
    register.publish()
    monkeypatch.setattr(matches, "find", lambda own, *more: screened.extend(own["written"]) or find(own, *more))
    register.drop("crm", header, "b,Sea Wren Shipping,delete", "c,Seawren Shipping Inc,")
    register.publish()
    assert sorted(screened) == ["Quillon Ltd", "Seawren Shipping Inc"]
    assert [row[0] for row in register.published(HITS)] == ["a", "c"]
