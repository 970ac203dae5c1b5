"""Every party here is invented. The files follow the publishers' layouts."""

from datetime import UTC, datetime

import pytest

from cashops.access import approvals
from cashops.core.errors import Refused
from cashops.domains.counterparties.controls.actions import ApproveDrift
from cashops.domains.counterparties.watchlists.feed import WATCHLIST
from cashops.intake.options import FeedOptions
from cashops_tests.domains.counterparties.register import ANALYST

BLANKS = "-0- ," * 7
SDN = (
    f'11,"TALLOW MARINE, LTD.",-0- ,"SDGT] [IRAN",{BLANKS}"Registration ID 17317105 (Cyprus); a.k.a. \'TML\'."\r\n'
    f'12,"DEMOV, Ilya","individual","CYBER2",{BLANKS}"DOB 09 Apr 1968; alt. DOB 1969; nationality Korea, North; '
    'Passport AB717637 (Peru) issued 2003."\r\n'
    f'13,"SEA WREN","vessel","CUBA",{BLANKS}-0- \r\n\x1a'
)
ALT = '11,1,"aka","TM GLOBAL SUPPLY",-0- \r\n11,2,"fka","TALLOW SHIPPING",-0- \r\n'
ADD = '11,5,-0- ,"Limassol","Cyprus",-0- \r\n'
UN = """<?xml version="1.0" encoding="UTF-8"?>
<CONSOLIDATED_LIST dateGenerated="2026-05-27T00:00:09.554Z"><INDIVIDUALS><INDIVIDUAL>
<DATAID>1</DATAID><FIRST_NAME>ILYA</FIRST_NAME><SECOND_NAME>DEMOV</SECOND_NAME><UN_LIST_TYPE>X</UN_LIST_TYPE>
<REFERENCE_NUMBER>L.1</REFERENCE_NUMBER><NAME_ORIGINAL_SCRIPT>Илья Демов</NAME_ORIGINAL_SCRIPT>
<NATIONALITY><VALUE>Cyprus</VALUE></NATIONALITY>
<INDIVIDUAL_ALIAS><QUALITY>Low</QUALITY><ALIAS_NAME>The Baker</ALIAS_NAME></INDIVIDUAL_ALIAS>
<INDIVIDUAL_DATE_OF_BIRTH><DATE>1968-04-09</DATE></INDIVIDUAL_DATE_OF_BIRTH>
<INDIVIDUAL_DATE_OF_BIRTH><FROM_YEAR>1970</FROM_YEAR><TO_YEAR>1972</TO_YEAR></INDIVIDUAL_DATE_OF_BIRTH>
<INDIVIDUAL_DOCUMENT><NUMBER>AB717637</NUMBER></INDIVIDUAL_DOCUMENT>
</INDIVIDUAL></INDIVIDUALS><ENTITIES/></CONSOLIDATED_LIST>"""
EU = """<export xmlns="http://eu.europa.ec/fpi/fsd/export" generationDate="2026-05-27T17:00:34.049+01:00">
<sanctionEntity euReferenceNumber="L.1" logicalId="13"><regulation programme="X"/><subjectType code="person"/>
<nameAlias firstName="ILYA" lastName="DEMOV" wholeName="" strong="true"/>
<nameAlias wholeName="Илья Демов" strong="true"/>
<nameAlias wholeName="The Baker" strong="false"/><citizenship countryIso2Code="CY"/><address countryIso2Code="00"/>
<birthdate birthdate="1968-04-09" year="1968"/><birthdate yearRangeFrom="1970" yearRangeTo="1972"/>
<identification number="AB717637"/></sanctionEntity></export>"""
UK = """<Designations><DateGenerated>27/05/2026</DateGenerated><Designation><UniqueID>L.1</UniqueID><Names>
<Name><Name6>The Baker</Name6><NameType>Alias</NameType><AliasStrength>Low quality a.k.a</AliasStrength></Name>
<Name><Name1>ILYA</Name1><Name6>DEMOV</Name6><NameType>Primary Name</NameType></Name></Names>
<NonLatinNames><NonLatinName><NameNonLatinScript>Илья Демов</NameNonLatinScript></NonLatinName></NonLatinNames>
<RegimeName>X</RegimeName><IndividualEntityShip>Individual</IndividualEntityShip><IndividualDetails><Individual>
<DOBs><DOB>09/04/1968</DOB><DOB>dd/mm/1970</DOB></DOBs><Nationalities><Nationality>Cyprus</Nationality></Nationalities>
<PassportDetails><Passport><PassportNumber>AB717637</PassportNumber></Passport></PassportDetails>
</Individual></IndividualDetails></Designation></Designations>"""
UK_TABLE = """Report Date: 27-May-2026
Last Updated,Unique ID,OFSI Group ID,Name 6,Name 1,Name 2,Name 3,Name 4,Name 5,Name type,Alias strength,\
Name non-latin script,Regime Name,Designation Type,Address Country,D.O.B,Nationality(/ies),National Identifier number,\
Passport number,Business registration number (s),IMO number
01/02/2026,L.1,7,The Baker,,,,,,Alias,Low quality a.k.a,,X,Individual,,09/04/1968,Cyprus,,AB717637,,
01/02/2026,L.1,7,DEMOV,ILYA,,,,,Primary name,,Илья Демов,X,Individual,,09/04/1968,Cyprus,,AB717637,,
01/02/2026,L.1,7,DEMOV,ILYA,,,,,Primary name,,Илья Демов,X,Individual,Cyprus,00/00/1970,Cyprus,,,,
"""
TABLE = "entry_id,name"


def read(text):
    return WATCHLIST.read(text.encode(), "watchlists/a/list.csv", FeedOptions(), "USD").frames["rows"]


def drop(register, name, *lines):
    return register.write(f"data/inbox/watchlists/{name}", *lines)


@pytest.mark.parametrize(
    ("text", "born", "country"),
    [(UN, "1970 to 1972", "Cyprus"), (EU, "1970 to 1972", "CY"), (UK, "1970", "Cyprus"), (UK_TABLE, "1970", "Cyprus")],
)
def test_each_official_list_gives_the_same_entry(text, born, country):
    [entry] = read(text).to_dicts()
    assert list(entry.values())[:9] == [
        *("L.1", "ILYA DEMOV", "individual", "Илья Демов", "The Baker", f"1968-04-09; {born}", country, "AB717637", "X")
    ]
    assert str(entry["published_on"]) == "2026-05-27"


def test_the_uks_table_reads_the_same_however_it_was_saved():
    for saved in (UK_TABLE.replace("\n", "\r"), "sep=;\n" + UK_TABLE.replace(",", "; ") + "  \n"):
        assert read(saved).equals(read(UK_TABLE))


@pytest.mark.parametrize(
    ("stated", "born"),
    [('year="1968" circa="true"', "circa 1968"), ('year="1343" calendarType="ISLAMIC"', "1924 to 1965")],
)
def test_the_eus_rough_and_islamic_years(stated, born):
    assert read(EU.replace('yearRangeFrom="1970" yearRangeTo="1972"', stated))["date_of_birth"][0].endswith(born)


def test_a_first_version_of_ofacs_list_stops_the_run_if_one_file_ends_before_the_others(register):
    def blocks(version, entries, aliases):
        drop(register, f"ofac/sdn{version}.csv", *(f'{n},"P{n}",-0- ,"X",{BLANKS}-0- ' for n in range(entries)))
        drop(register, f"ofac/alt{version}.csv", *(f'{n},{n},"aka","A{n}",-0- ' for n in range(0, aliases, 2)))
        [verdict] = (v for v in register.made("watchlists").check("watchlists", reuse=False) if "whole" in v.check)
        return verdict.blocks and not verdict.passed

    assert blocks(1, 50, 60) and "lacks 5 names that its other files have" in register.said("watchlists_are_whole")
    assert blocks(2, 100, 60) and "no aliases for its last 41 entries" in register.said("watchlists_are_whole")
    assert not blocks(3, 100, 100)


def test_ofacs_three_files_are_one_list(register):
    drop(register, "ofac/sdn.csv", SDN)
    assert "lacks OFAC's file of aliases" in register.said("watchlists_are_whole")
    drop(register, "ofac/alt.csv", ALT), drop(register, "ofac/add.csv", ADD)
    shown = "name, entry_type, aliases, weak_aliases, date_of_birth, country, identifiers, programme"
    company, person, vessel = register.rows(f"select {shown} from counterparties.watchlist_entries order by entry_id")
    assert company == (
        *("TALLOW MARINE, LTD.", "company", "TM GLOBAL SUPPLY; TALLOW SHIPPING", "TML", None, "Cyprus", "17317105"),
        "SDGT; IRAN",
    )
    assert person[4:7] == ("09 Apr 1968; 1969", "Korea, North", "AB717637")
    assert vessel[1] == "vessel" and not register.said("watchlists_are_whole")
    assert register.rows("select count(*) from counterparties.records") == [(0,)]
    drop(register, "ofac/sdn2.csv", SDN.split("\r\n", 1)[1])
    assert "lacks 1 name that its other files have" in register.said("watchlists_are_whole")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        *((each[:-40], "cut short") for each in (UN, EU, UK, UK_TABLE)),
        (UK_TABLE.replace("D.O.B", "Born"), "lacks columns of the UK Sanctions List: d.o.b"),
        ("Last Updated,27/01/2026\nName 6,Name 1\nDEMOV,ILYA\n", "was closed"),
        ("fileGenerationDate;Entity_LogicalId\n27/05/2026;13\n", "Load its XML"),
        (SDN[:100], "cut short"),
        (SDN[:-30], "row 3"),
        (UN.replace("<FIRST_NAME>ILYA</FIRST_NAME><SECOND_NAME>DEMOV</SECOND_NAME>", ""), "has no name"),
        ("<CONSOLIDATED_LIST/>", "no entries"),
        ("<html><body>Service unavailable</body></html>", "not the UN's"),
        (f"{TABLE}\n", "no entries"),
        (f"{TABLE}\n1,\n", "name"),
    ],
)
def test_a_list_that_is_cut_short_or_malformed_is_refused(text, said):
    with pytest.raises(Refused, match=said):
        read(text)


def test_a_table_that_has_lost_its_end_waits_for_a_person(register):
    rows = [f"{number},Party {number}" for number in range(100)]
    drop(register, "own/1.csv", TABLE, *rows)
    assert not register.refusal()
    drop(register, "own/2.csv", TABLE, *rows[5:])
    assert not register.refusal()
    cut = drop(register, "own/3.csv", TABLE, *rows[5:96])
    assert "It lacks 4 of the 95 names in the version before it" in register.refusal()
    cut.unlink()
    assert register.rows("select entries from counterparties.watchlists") == [(95,)]
    drop(register, "own/3.csv", TABLE, *rows[5:96])
    number = int(register.refusal().split("approve-drift ")[1].split("`")[0])
    approval = ApproveDrift(drift_id=number, classification="internal", effect="None", reason="Delisted")
    approvals.submit(register.project, ANALYST, approval, datetime.now(UTC))
    assert register.rows("select entries from counterparties.watchlists") == [(91,)]


def test_an_older_list_does_not_replace_a_newer_and_a_stale_one_warns(register):
    drop(register, "un/new.xml", UN)
    assert not register.said("watchlists_are_fresh")
    drop(register, "un/old.xml", UN.replace("2026-05-27", "2026-01-01").replace("ILYA", "OLD"))
    assert register.rows("select name from counterparties.watchlist_entries") == [("ILYA DEMOV",)]
    register.rules("settings.yaml", "screening: {stale_after_days: 4}")
    assert "The watchlist un is 5 days old" in register.said("watchlists_are_fresh")
    register.rules("settings.yaml", "screening: {stale_after_days: 4, never_stale: un}")
    assert not register.said("watchlists_are_fresh")
