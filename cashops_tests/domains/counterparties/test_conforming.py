"""Names, countries, identifiers and enumerated values, brought to one vocabulary."""

import polars as pl
import pytest

from cashops.access.tiers import RESTRICTED
from cashops.domains.counterparties.conforming import identifiers, names, values, vocabulary
from cashops.domains.counterparties.pipeline import PIPELINE

BUILT_IN = vocabulary.build({})


@pytest.mark.parametrize(
    ("name", "key", "form"),
    [
        ("ACME HOLDINGS (Z) L.L.C.", "acme holding z", "limited"),
        ("ООО «Северный Ветер»", "severnyy veter", "limited"),
        ("Müller & Söhne GmbH & Co. KG", "muller sohne", "partnership"),
        ("Ｓirius Trading S.A.", "sirius trading", "corporation"),
        ("Meridian Advisers Co. Pte. Ltd.", "meridian advisors", "limited"),
        ("Northpoint Fund III, LP", "northpoint fund 3", "partnership"),
        ("Vesper Kommandiittiyhtiö", "vesper", "partnership"),
        ("Βεσπερ Ανώνυμη Εταιρία", "vesper", "corporation"),
        ("바람주식회사", "balam", "corporation"),
        ("Vesper S.R.L.L.", "vesper", "limited"),
        ("Vesper Sparkasse", "vesper sparkasse", None),
        ("Vesper Unlimited", "vesper unlimited", None),
        ("SA Metals", "sa metals", None),
        ("COOP", None, None),
        ("N/A", None, None),
    ],
)
def test_a_name_loses_its_script_punctuation_and_legal_form(name, key, form):
    assert names.company_names(pl.Series([name]), BUILT_IN).row(0) == (key, form)


@pytest.mark.parametrize(
    ("kind", "given", "key"),
    [
        ("lei", "5493 001k jtii gc8y 1r12", "5493001KJTIIGC8Y1R12"),
        ("lei", "5493001KJTIIGC8Y1R13", None),
        ("lei", "1", None),
        ("ein", "04-2103594", "042103594"),
        ("ein", "42103594", "042103594"),
        ("ein", "99-9999999", None),
        ("ein", "07-1234567", None),
        ("registration_number", "SC 012345", "SC12345"),
        ("registration_number", "4718263.0", "4718263"),
        ("vat", "GB 123 4567 82", "123456782"),
    ],
)
def test_an_identifier_is_a_key_only_if_it_is_valid(kind, given, key):
    assert identifiers.KEYS[kind](identifiers.compact(pl.Series([given]))).item() == key


def test_percentages():
    given = pl.Series(["25", "25.5 %", "33,3", "25-50%", "140", None])
    assert values.percentages(given).to_list() == [25, 25.5, 33.3, None, None, None]


def test_what_cannot_be_conformed_is_kept_and_reported(register):
    register.drop(
        "crm",
        "record_id,legal_name,jurisdiction,risk_rating,pep_status,lei",
        "a,Kestrel,NA,H,Yes,",
        "b,Osprey,Türkiye,Very high,foreign PEP,N/A",
        "c,Linden,Delaware,n/a,false,",
        "d,Quartz,ZZ,purple,,529900XYZQRSTUV00000",
    )
    assert register.rows(
        "select jurisdiction, risk_rating, pep_status from counterparties.records order by record_id"
    ) == [
        ("NA", "high", "pep"),
        ("TR", "critical", "foreign"),
        ("US", None, "none"),
        ("ZZ", "purple", None),
    ]
    assert register.rows("select field, value, source_row from counterparties.unconformed_values order by 1") == [
        ("jurisdiction", "ZZ", 5),
        ("lei", "529900XYZQRSTUV00000", 5),
        ("risk_rating", "purple", 5),
    ]
    assert 'row 5, column jurisdiction: "ZZ" is not a known country' in register.said("values_conform")


def test_rules_extend_the_built_in_tables(register):
    register.rules("countries.csv", "written,country", "Helvetia,Switzerland")
    register.rules("legal_forms.csv", "written,family", "ehf.,limited")
    register.rules("words.csv", "written,kind,means", "Intnl,spelling,international")
    register.rules("values.csv", "field,written,means,source", "risk_rating,3,High,core", "risk_rating,3,low,")
    row = {"legal_name": "Geysir Intnl ehf", "jurisdiction": "HELVETIA", "risk_rating": "3"}
    register.records(row, source="core")
    register.records(row)
    assert register.rows("select name_key, jurisdiction, risk_rating from counterparties.records order by source") == [
        ("geysir international", "CH", "high"),
        ("geysir international", "CH", "low"),
    ]


def test_every_mistake_in_the_rules_is_reported_at_once(register):
    register.rules("countries.csv", "written,country", "Helvetia,Swiss")
    register.rules("values.csv", "field,written,means", "risk_rating,3,hihg")
    register.rules("tiers.csv", "column_name,tier", "adress,restricted")
    register.rules("resolution.yaml", "thresholds: {merge: 0.6}")
    said = register.refusal()
    assert 'countries.csv, row 2, column country: "Swiss" is not a country' in said
    assert 'Did you mean "high"?' in said and 'Did you mean "address"?' in said
    assert "review (0.7) is above merge (0.6)" in said


def test_every_published_column_has_a_tier_which_rules_can_change(register):
    register.rules("tiers.csv", "column_name,tier", "Address,Restricted")
    found = {(table, column): tier for table, column, tier in register.rows("from counterparties.column_tiers")}
    published = [step.table for step in PIPELINE.steps.values() if step.table.published]
    assert found.keys() == {(table.name, column.name) for table in published for column in table.columns}
    assert found["beneficial_owners", "date_of_birth"] == found["records", "address"] == RESTRICTED
    assert (found["counterparties", "legal_name"], found["alerts", "computed_at"]) == ("confidential", "internal")


def test_batches_give_what_one_does(register, monkeypatch):
    rows = ({"legal_name": "Alder Works II Ltd", "jurisdiction": "UK", "vat": "GB123456782"}, "COOP", "Birch plc")
    register.records(*rows, {"legal_name": "Cedar SARL", "address": "4 Rue Basse", "risk_rating": "H"})
    sql = "select * exclude (source_extract_date) from counterparties.records order by record_id"
    whole = register.rows(sql)
    monkeypatch.setattr("cashops.domains.counterparties.conforming.batches.BATCH", 1)
    assert register.on("2026-06-01").rows(sql) == whole
