"""Who is who: literal records, and the verdict for each set of them."""

import random

import duckdb
import numpy as np
import polars as pl
import pytest

from cashops.domains.counterparties import sql
from cashops.domains.counterparties.conforming import vocabulary
from cashops.domains.counterparties.controls import evaluation
from cashops.domains.counterparties.resolution import blocking, pairs, resolving
from cashops.domains.counterparties.resolution.tables import DECIDED_RECORDS
from cashops.domains.counterparties.review import groups
from cashops.domains.counterparties.rules import parsing as rules
from cashops.domains.counterparties.rules.settings import Resolution
from cashops.domains.counterparties.sources import feeds, silver
from cashops_tests.benchmarks.counterparties_data import AGENT, records
from cashops_tests.domains.counterparties.register import Register, grouped
from cashops_tests.support import Books

BUILT_IN = vocabulary.build({})
LEI = "5493001KJTIIGC8Y1R12"
SHORT = {"at": "address", "born": "incorporation_date", "no": "registration_number", "land": "jurisdiction"}


def firm(name, land=None, **more):
    return {"legal_name": name, **{SHORT.get(key, key): value for key, value in {"land": land, **more}.items()}}


def conformed(rows):
    given = (
        pl.DataFrame([{"record_id": chr(97 + n)} | row for n, row in enumerate(rows)]) if type(rows) is list else rows
    )
    given = pl.concat([pl.DataFrame(schema=feeds.RECORDS.schema), given], how="diagonal_relaxed")
    given = (
        given.with_columns(pl.col("incorporation_date").cast(pl.String).str.to_date("%F"))
        .cast(dict(feeds.RECORDS.schema))
        .with_columns(source=pl.lit("crm"))
    )
    with duckdb.connect() as con:
        return silver.conformed_records(con.execute(sql.read("macros")), given, BUILT_IN).sort("record_key")


def scored(found, resolution):
    keys, ties = blocking.keys_of(found, BUILT_IN), pl.DataFrame(schema=pairs.TIES)
    return pairs.find(found, keys, ties, np.zeros(len(found), bool), resolution, BUILT_IN)


def verdict(rows, **settings):
    """The groups, and after a slash, the pairs of records for review."""
    found, resolution = conformed(rows), Resolution(**settings)
    outcomes = resolving.outcomes(found, scored(found, resolution).scored, DECIDED_RECORDS.frame([]), resolution)
    label = resolving.clusters(found, outcomes.filter(outcome="merged"))["cluster"]
    letter = dict(found.select("record_key", "record_id").rows())
    asked = sorted("".join(sorted(map(letter.get, pair))) for pair in outcomes.filter(outcome="review")[:, :2].rows())
    return " / ".join(filter(None, (grouped(zip(found["record_id"], label, strict=True)), " ".join(asked))))


SHELL = {"land": "CY", "born": "2016-02-11", "at": AGENT}
CASES = {
    **{
        f"the placeholder {blank!r} is never a key": (
            "a b",
            firm("Kestrel", no=blank, ein=blank),
            firm("Osprey", no=blank, ein=blank),
        )
        for blank in ("", "N/A", "000000000", "99-9999999", "unknown")
    },
    "one number in two countries": (
        "a b",
        firm("Atelier Girard", "FR", no="552100554"),
        firm("Brod", "HR", no="552100554"),
    ),
    "one number in two states": ("a b", firm("Alder", "Delaware", no="4412877"), firm("Quartz", "Ohio", no="4412877")),
    "an unknown country does not void a number": (
        "ab",
        firm("Alder Foods", "Z", no="552100554"),
        firm("Alder Quartz", "FR", no="552100554"),
    ),
    "nor does it conflict": ("ab", firm("Marlowe Freight Ltd", "ZZ"), firm("Marlowe Freight Ltd", "GB")),
    "nor does it bridge two countries": (
        "a b c / ab bc",
        *(firm("Alder", "FR", no="552100554"), firm("Quartz", no="552100554"), firm("Brod", "HR", no="552100554")),
    ),
    "a VAT group": ("a b / ab", firm("Alder Ltd", "GB", vat="GB123456782"), firm("Quartz Ltd", "GB", vat="123456782")),
    "a VAT number and a name": ("ab", firm("Alder Foods Ltd", vat="GB123456782"), firm("Alder", vat="GB123456782")),
    "leading zeros": ("ab", firm("Marlowe Freight", "UK", no="04718263"), firm("MF Logistics", "GB", no="4718263")),
    "an LEI crosses borders": ("ab", firm("Alder", "GB", lei=LEI), firm("Quartz", "NL", lei=LEI)),
    "an invalid LEI joins nothing": ("a b", firm("Alder", lei=LEI[:-1] + "3"), firm("Quartz", lei=LEI[:-1] + "3")),
    "a record with no number resembles two that have different ones": (
        "a b c / ab bc",
        *(firm("Marlowe Freight Ltd", "GB", no=number) for number in ("4718263", None, "9911002")),
    ),
    "numerals": ("a b / ab", firm("Northpoint Fund II LP", **SHELL), firm("Northpoint Fund III LP", **SHELL)),
    "numbers": ("a b / ab", firm("Solaris Park 12 Ltd", **SHELL), firm("Solaris Park 13 Ltd", **SHELL)),
    "directions": ("a b / ab", firm("Kestrel Mining East Ltd", **SHELL), firm("Kestrel Mining West Ltd", **SHELL)),
    "a numeral is its number": ("ab", firm("Northpoint Fund II LP"), firm("Northpoint Fund 2, L.P.")),
    "sisters": ("a b / ab", firm("Ocean Pearl Shipping Ltd", **SHELL), firm("Ocean Ruby Shipping Ltd", **SHELL)),
    "shells": ("a b / ab", firm("Alder Shipping Ltd", **SHELL), firm("Quartz Media Ltd", **SHELL)),
    "Cyrillic": ("ab", firm("ООО Северный Ветер", "Russia"), firm("Severnyy Veter LLC", "RU")),
    "other scripts are not emptied": ("a bc", firm("شركة النور"), firm("华为技术有限公司"), firm("华为技术")),
    "a name that is only a legal form": ("a b", firm("COOP", "CH"), firm("Coop", "CH")),
    "Namibia": ("a b / ab", firm("Kestrel Mining Ltd", "NA"), firm("Kestrel Mining Ltd", "ZA")),
    "a rare word outweighs common ones": (
        "a b",
        *(firm("Alder International Trading Group"), firm("Quartz International Trading Group")),
    ),
    "a slip and an address": (
        "ab",
        firm("Marlowe Frieght", at="2 Dock Rd, Hull"),
        firm("Marlowe Freight Ltd", at="2 Dock Road, Hull"),
    ),
    "a longer name alone": ("a b / ab", firm("Marlowe Freight Ltd"), firm("Marlowe Freight Services")),
    **{
        f"a longer name and the same {field}": (
            "ab",
            firm("Marlowe Freight Ltd", **{field: one}),
            firm("Marlowe Freight Services", **{field: other}),
        )
        for field, one, other in (
            ("phone", "+44 1482 550 123", "01482 550123"),
            ("email", "AP@marlowe.example", "ap@marlowe.example"),
            ("website", "https://www.marlowe.example/about", "marlowe.example"),
        )
    },
    "a mail provider is no domain": (
        "a b / ab",
        *(firm("Marlowe Freight Ltd", email="one@gmail.com"), firm("Marlowe Freight Services", email="two@gmail.com")),
    ),
    "a name of common words alone": (
        "a b / ab",
        firm("Global Trading Ltd", "GB"),
        firm("Global Trading Limited", "GB"),
    ),
    "with an address": (
        "ab",
        *(firm(name, at="2 Dock Road, Hull") for name in ("Global Trading Ltd", "Global Trading")),
    ),
    "a person's name alone": ("a b / ab", *[firm("Avery Brindle", counterparty_type="person")] * 2),
    "a company that moved": ("ab", *(firm("Marlowe Freight Ltd", "GB", at=at) for at in ("2 Dock Rd", "9 Mill Lane"))),
    "an address alone is not worth asking": (
        "a b",
        firm("Alder Ltd", "CY", at=AGENT),
        firm("Quartz Ltd", "CY", at=AGENT),
    ),
    **{
        f"the name {name}": ("ab", firm(name), firm(other))
        for name, other in (
            ("Alder Holdings Ltd t/a Quillon Cafe", "Quillon Cafe"),
            ("Alder Foods LLC, d/b/a Quillon", "Alder Foods"),
            ("Osprey Marine Ltd (formerly Kestrel Mining Ltd)", "Kestrel Mining Limited"),
            ("Marlowe Freight Ltd - Leeds Branch", "Marlowe Freight Ltd"),
            ("MarloweFreightGmbH", "Marlowe Freight GmbH"),
            ("Quillon Spółka Akcyjna", "Quillon S.A."),
        )
    },
    "a name in its own script": (
        "ab",
        firm("North Wind LLC", other_names="Северный Ветер"),
        firm("ООО Северный Ветер"),
    ),
    "franchises": (
        "a b c / ab ac bc",
        *(firm("Alder LLC dba Quillon"), firm("Osprey LLC dba Quillon"), firm("Quillon LLC")),
    ),
    "dates years apart": ("a b / ab", firm("Marlowe Ltd", born="1990-01-05"), firm("Marlowe Ltd", born="2021-07-01")),
    "a person is not a company": (
        "a b / ab",
        *(firm("Avery Brindle", counterparty_type="person"), firm("Avery Brindle Ltd", counterparty_type="company")),
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_the_verdict(case):
    expected, *rows = CASES[case]
    assert verdict(rows) == expected


def test_identifiers_are_tried_in_the_configured_order():
    rows = [
        firm("Alder", "US", phone="555 0100", ein="34-1000001", no="7001", vat="US11110"),
        firm("Quartz", "US", phone="555 0100", ein="34-1000001", lei=LEI),
        firm("Brod", "US", lei=LEI, no="7002"),
    ]
    assert verdict(rows, identifiers=["ein", "lei", "registration_number"]) == "ab c / bc"
    assert verdict(rows, identifiers=["lei", "ein", "registration_number"]) == "a bc / ab"
    assert verdict(rows, identifiers=["vat"]) == "a b c"


def test_the_weighted_rule_gives_its_computed_figures():
    common = {"land": "ZZ", "counterparty_type": "corporate"}
    found = conformed(
        [
            firm("Acme Holdings Z LLC", born="2018-03-12", **common),
            firm("ACME HOLDINGS (Z) LIMITED", born="2018-03-14", at="1 Main Street", **common),
        ]
    )
    [pair] = scored(found, Resolution(scorer="weighted")).scored.to_dicts()
    assert (round(pair["name_similarity"], 3), round(pair["score"], 3)) == (0.927, 0.856)


def test_an_agents_address_makes_no_more_than_a_few_pairs_for_each_record():
    crowd = records(12_000).with_columns(address=pl.lit(AGENT), incorporation_date=pl.date(2016, 2, 11))
    assert len(scored(conformed(crowd.drop("source")), Resolution()).fresh) < 40 * len(crowd)


def test_the_order_of_files_and_rows_changes_no_cluster(quick_intake, tmp_path):
    rows = records(400).with_columns(pl.col("legal_name").str.head(6)).drop("source", "true_entity")
    found = []
    for seed in (1, 2):
        shuffled = rows[random.Random(seed).sample(range(len(rows)), len(rows))]
        register = Register(Books(tmp_path / str(seed)))
        for part in shuffled.iter_slices(150 * seed):
            register.drop("crm", part.write_csv())
        found.append(register.groups())
    assert found[0] == found[1] and 150 < len(found[0].split()) < 390


def test_one_name_at_many_addresses_is_not_one_counterparty():
    streets = ("Dock", "Mill", "Canal", "Orchard", "Summit", "Foundry")
    rows = [firm("Marlowe Freight Ltd", "GB", at=f"{n + 1} {street} Road") for n, street in enumerate(streets)]
    assert verdict([*rows, rows[0], firm("Marlowe Freight Ltd", "GB")]).startswith("ag b c d e f h / ")


def test_look_alikes_are_reviewed_in_groups_of_a_size_that_a_person_can_take_in():
    chain = [(f"a{n:03}", f"a{n + 1:03}", 0.7 if n == 49 else 0.8) for n in range(99)]
    rows = [("p", "q", 0.9), ("x", "y", 0.9), ("x", "y", 0.7), ("y", "z", 0.8), *chain]
    found = groups.grouped(pl.DataFrame(rows, ["left_counterparty_id", "right_counterparty_id", "score"], orient="row"))
    sizes = found.group_by("group_rank").agg(pl.len(), pl.col("counterparty_id").min()).sort("group_rank")
    assert sizes.rows() == [(1, 50, "a000"), (2, 50, "a050"), (3, 3, "x")]


@pytest.mark.parametrize(
    ("one", "other", "groups"),
    [
        ("Vesper Labs Inc", "Vesper Labs Distribution Corp", "a b"),
        ("Vesper Capital Pawn Co Ltd", "Vesper Development Co Ltd", "a b"),
        ("Vesper Day Care Ltd", "Vesper Daycare Ltd", "ab"),
        ("Vesper Child Welfare Center", "Vesper CWC", "ab"),
        ("Vesper Child Welfare Center", "CWC", "a b"),
        ("Vesper Ind Ltd", "Vesper Industrial Ltd", "ab"),
    ],
)
def test_at_one_address_words_may_be_shortened_but_a_registered_name_has_none_to_spare(register, one, other, groups):
    register.records(*({"legal_name": name, "address": "4 Dock Road, Hull"} for name in (one, other)))
    assert register.groups() == groups


def test_shared_people_and_accounts_are_evidence(register):
    register.records("Marlowe Freight Ltd", "Marlowe Freight Services", "Kestrel Mining", "Kestrel Mining Group")
    assert register.groups() == "a b c d"
    register.drop("crm/people", "record_id,name,role", "a,Dr Avery Brindle,director", 'b,"Brindle, Avery",CEO')
    register.drop("crm/accounts", "record_id,account_number", "c,GB29 0000 1234", "d,gb2900001234")
    assert register.groups() == "ab cd"


def test_an_identifier_that_joins_unrelated_names_is_flagged(register):
    rows = (firm("Marlowe Freight Ltd", lei=LEI), firm("Quartz Media", lei=LEI))
    register.records(*rows, firm("Alder Foods", no="88120"), firm("Alder Food Group", no="88120"))
    assert register.groups() == "ab cd"
    said = register.said("identifiers_join_related_names")
    assert "Quartz Media" in said and "Alder" not in said


def test_a_number_on_many_names_is_a_placeholder(register):
    register.rules("resolution.yaml", "most_names_per_identifier: 2")
    register.records(*(firm(name, no="5550100") for name in ("Alder", "Quartz", "Osprey")))
    assert register.groups() == "a b c"
    assert "5550100 is on 3 different names" in register.said("identifiers_are_not_overused")


def test_a_near_miss_is_explained_field_by_field(register):
    register.records(firm("Fund II LP", **SHELL), firm("Fund III LP", **SHELL | {"born": "2016-02-13"}))
    [(explanation,)] = register.rows("select explanation from counterparties.review_queue")
    for words in ("the names differ in a number", "are the same (+0.26)", "Both are in CY", "2016-02-13"):
        assert words in explanation


def test_the_queue_puts_risk_and_money_first(register):
    stems = {"Marlowe": "low", "Kestrel": "critical", "Osprey": "low"}
    register.records(*(firm(f"{s} Freight{more}", risk_rating=r) for s, r in stems.items() for more in ("", " Group")))
    register.drop("crm/transactions", "transaction_id,record_id,booked_on,amount", "1,e,2026-01-05,900000")
    found = register.rows("select split_part(left_name, ' ', 1) from counterparties.review_queue order by rank")
    assert found == [("Kestrel",), ("Osprey",), ("Marlowe",)]


def test_evaluation_foretells_the_queue_of_a_run(register):
    rows, chosen = records(600).select("record_id", "legal_name", "true_entity"), rules.on_disk(register.project)
    register.drop("crm", *rows.drop("true_entity").write_csv().splitlines())
    labelled = evaluation.read(rows.write_csv().encode(), "labels.csv", chosen.feeds.options("counterparties"))
    foretold = [(each.queue,) for each in evaluation.evaluate(labelled, chosen) if each.threshold == 0.85]
    assert foretold == register.rows("select count(*) from counterparties.review_queue")


def test_evaluation_counts_pairs(register):
    lines = ["record_id,legal_name,true_entity", "1,Marlowe Freight Ltd,m", "2,MARLOWE FREIGHT,m"]
    lines += ["3,Marlowe Freight Services,m", "4,Kestrel Ltd,k", "5,Kestrel Limited,other", "6,KM,k"]
    chosen = rules.on_disk(register.project)
    labelled = evaluation.read("\n".join(lines).encode(), "labels.csv", chosen.feeds.options("counterparties"))
    found = {each.threshold: each for each in evaluation.evaluate(labelled, chosen)}
    assert found[0.85] == evaluation.Quality(0.85, 1 / 2, 1 / 4, 1 / 3, 1, 3 / 4)
    assert (found[0.95].precision, found[0.95].recall) == (None, 0)
