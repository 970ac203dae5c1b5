"""Each movement of money counts once, whatever the bank repeats, renames, corrects or deletes."""

import hashlib
import random
import re
from datetime import UTC, datetime

import pytest

from cashops.core import operations
from cashops.domains.cash.records import bank_decisions
from cashops_tests.domains.cash.bank_files import bai2, camt, ofx, zipped
from cashops_tests.support import mt940

SEEDS = 60
# In these, a day whose lines net to nothing is given twice, with other words or ids.
LEVEL_DAYS = (452, 625)
# In these, a balance follows lines that only a later statement has, or shows up two reports of one day as the same.
MISLEADING_BALANCES = (422, 818)
WIRE, ATM, CAFE = (30, 50, "WIRE", "R1"), (30, -5, "ATM", "T1"), (27, -7, "CAFE", "A2")
OTHER_ATM, SHOP = (30, -5, "ATM", "T2"), (27, -450, "SHOP", "A1")
FIX = (27, -45, "SHOP", "A3", "<CORRECTFITID>A1<CORRECTACTION>REPLACE")
DELETE = (27, -7, "CAFE", "A4", "<CORRECTFITID>A2<CORRECTACTION>DELETE")
MT942 = (
    ":20:X\n:25:12345\n:28C:1/1\n:34F:USD0,\n:13D:2401301200+0100\n:61:240130D5,NTRFNONREF\n:86:CARD\n:90D:1USD5,\n-"
)

# The files in the order in which the bank made them, and the day and amount of each true line.
CASES = {
    "a BAI2 correction replaces its day": (
        [bai2(29, (29, 1, "A", "R0")), bai2(30, WIRE, ATM), bai2(30, (30, 5, "WIRE", "R1"), status=3, number=2)],
        [(29, 1), (30, 5)],
    ),
    "the last of two corrections stands": (
        [bai2(30, WIRE), bai2(30, ATM, status=3, made="0900"), bai2(30, (30, 9, "X", None), status=3, made="1000")],
        [(30, 9)],
    ),
    "a BAI2 deletion empties its day": ([bai2(30, WIRE, opening=0, closing=50), bai2(30, status=2, number=2)], []),
    "a deletion may list what it deletes": ([bai2(30, WIRE), bai2(30, WIRE, status=2, number=2)], []),
    "a day is sent again after its deletion": (
        [bai2(30, WIRE, ATM), bai2(30, status=2, number=2), bai2(30, WIRE, number=3)],
        [(30, 50)],
    ),
    "a correction in the file of its original": (
        [bai2(30, WIRE) + "\n" + bai2(30, ATM, status=3, number=2)],
        [(30, -5)],
    ),
    "the final report has other ids and wording, and lacks an item": (
        [bai2(30, WIRE, ATM, modifier=3), bai2(30, (30, 50, "WIRE ACME", "F9"), opening=0, closing=50)],
        [(30, 50)],
    ),
    "the final report of a swept account": (
        [
            bai2(30, WIRE, (30, -50, "SWEEP", None), opening=0, closing=0, modifier=3),
            bai2(30, (30, 50, "WIRE ACME", None), (30, -50, "ZBA", None), opening=0, closing=0),
        ],
        [(30, -50), (30, 50)],
    ),
    "the final report lists only what is new": (
        [bai2(30, ATM, modifier=3), bai2(30, OTHER_ATM, opening=20, closing=10)],
        [(30, -5), (30, -5)],
    ),
    "two updates with different ids": ([bai2(30, ATM, modifier=3), bai2(30, OTHER_ATM, modifier=3)], [(30, -5)] * 2),
    "an update that repeats the last": (
        [bai2(30, ATM, modifier=3), bai2(30, ATM, OTHER_ATM, modifier=3, number=2)],
        [(30, -5)] * 2,
    ),
    "a day that is sent again with new ids": (
        [bai2(30, ATM, opening=5, closing=0), bai2(30, OTHER_ATM, opening=5, closing=0, number=2)],
        [(30, -5)],
    ),
    "OFX corrections": ([ofx(1, 28, SHOP, CAFE, closing=543), ofx(28, 30, FIX, DELETE, closing=955)], [(27, -45)]),
    "OFX corrections, downloaded again with what they correct": (
        [ofx(1, 28, SHOP, CAFE), ofx(28, 30, FIX, DELETE), ofx(1, 31, SHOP, CAFE, FIX, DELETE)],
        [(27, -45)],
    ),
    "a correction of a correction": (
        [
            ofx(1, 28, SHOP),
            ofx(28, 29, FIX),
            ofx(29, 30, (27, -4, "SHOP", "A9", "<CORRECTFITID>A3<CORRECTACTION>REPLACE")),
        ],
        [(27, -4)],
    ),
    "a corrected line is later listed as any other": (
        [ofx(1, 28, SHOP), ofx(28, 29, FIX), ofx(1, 30, FIX[:4])],
        [(27, -45)],
    ),
    "a deletion spares the fee that shares its id": (
        [ofx(1, 28, (27, -1, "FEE", "A2"), CAFE), ofx(28, 30, DELETE)],
        [(27, -1)],
    ),
    "a renamed line": ([ofx(1, 27, CAFE), ofx(1, 30, (27, -7, "CAFE ROMA 44", "A2"))], [(27, -7)]),
    "a line that is booked a day later": ([ofx(1, 27, CAFE), ofx(28, 30, (28, -7, "CAFE ROMA", "A2"))], [(28, -7)]),
    "a line that gains a tip": (
        [ofx(1, 27, SHOP, CAFE), ofx(1, 30, SHOP, (27, -9, "CAFE", "A2"))],
        [(27, -450), (27, -9)],
    ),
    "a pending line is booked with a new id and wording": (
        [ofx(1, 27, CAFE, closing=3), ofx(1, 30, (28, -7, "ROMA", "B7"), closing=3)],
        [(28, -7)],
    ),
    "a pending line lapses": ([ofx(1, 27, SHOP, CAFE, closing=0), ofx(1, 30, SHOP, closing=7)], [(27, -450)]),
    "a filtered download removes nothing": (
        [ofx(1, 27, SHOP, CAFE, closing=0), ofx(1, 30, SHOP, closing=0)],
        [(27, -450), (27, -7)],
    ),
    "every id changes": (
        [ofx(1, 30, CAFE, ATM), ofx(1, 31, (*CAFE[:3], "Z1"), (*ATM[:3], "Z2"))],
        [(27, -7), (30, -5)],
    ),
    "ids start again in each file": (
        [ofx(29, 29, (29, -5, "FEE", "1")), ofx(30, 30, (30, -5, "FEE", "1"))],
        [(29, -5), (30, -5)],
    ),
    "equal lines, told apart by their times": (
        [ofx(1, "30120000", ("30090000", *ATM[1:])), ofx("30120000", "30230000", ("30150000", *OTHER_ATM[1:]))],
        [(30, -5)] * 2,
    ),
    "equal lines, told apart by the balances": (
        [ofx(1, 30, ATM, closing=5), ofx(30, 31, OTHER_ATM, closing=0)],
        [(30, -5)] * 2,
    ),
    "equal lines, shown to be one by the balances": (
        [ofx(1, 30, ATM, closing=5), ofx(30, 31, OTHER_ATM, closing=5)],
        [(30, -5)],
    ),
    "equal checks, told apart by their numbers": (
        [ofx(1, 30, (*ATM, "<CHECKNUM>11")), ofx(30, 31, (*OTHER_ATM, "<CHECKNUM>12"))],
        [(30, -5)] * 2,
    ),
    "a balance of a later day decides nothing": (
        [ofx(1, 27, CAFE, closing=0, as_of=31), ofx(27, 30, CAFE, (28, -7, "CAFE", "A8"), closing=0, as_of=31)],
        [(27, -7), (28, -7)],
    ),
    "three pages that number their lines alike": (
        [
            camt(30, ATM, page=1, OPBD=15, ITBD=10),
            camt(30, ATM, page=2, ITBD=10, ITBD2=5),
            camt(30, ATM, page=3, ITBD=5, CLBD=0),
        ],
        [(30, -5)] * 3,
    ),
    "pages that each print the whole statement's balances": (
        [camt(30, ATM, page=1, OPBD=10, CLBD=0), camt(30, OTHER_ATM, page=2, OPBD=10, CLBD=0)],
        [(30, -5)] * 2,
    ),
    "a statement that is issued again": (
        [camt(30, ATM, WIRE, OPBD=0, CLBD=45), camt(30, WIRE, OPBD=0, CLBD=50, made="20:00")],
        [(30, 50)],
    ),
    "reports and notifications, then the statement with their batch": (
        [
            camt(30, WIRE, kind=52, made="09:00", OPBD=0, ITBD=50),
            camt(30, ATM, kind=54, made="10:00"),
            camt(30, OTHER_ATM, kind=54, made="11:00"),
            camt(30, WIRE, (30, -10, "2 CARDS", "B1"), OPBD=0, CLBD=40),
        ],
        [(30, -10), (30, 50)],
    ),
    "a notification after the last statement": (
        [camt(29, (29, -5, "ATM", "T0"), OPBD=5, CLBD=0), camt(30, ATM, kind=54)],
        [(29, -5), (30, -5)],
    ),
    "an MT942, then the MT940": ([MT942, mt940(5, ("2024-01-30", -5, "", "CARD 4411"))], [(30, -5)]),
    "an MT942 alone": ([MT942], [(30, -5)]),
    "an MT940 that the next day's shows to be the right one": (
        [
            mt940(0, ("2024-01-29", 9), ("2024-01-29", 4)),
            mt940(0, ("2024-01-29", 9)),
            mt940(9, ("2024-01-30", 1)),
        ],
        [(29, 9), (30, 1)],
    ),
}


def load(books, files):
    for number, text in enumerate(files):
        books.bank(text, name=f"{number:03}.txt")


@pytest.mark.parametrize("step", [1, -1], ids=["in order", "newest first"])
def test_the_true_lines_are_found_in_whichever_order_the_files_come(books, step):
    found = found_for(books, [files[::step] for files, _ in CASES.values()])
    assert dict(zip(CASES, found, strict=True)) == {name: truth for name, (_, truth) in CASES.items()}


@pytest.mark.parametrize(
    "case", [name for name in CASES if re.search("pages|BAI2 deletion|lapses|OFX corrections$", name)]
)
def test_pages_and_withdrawn_statements_raise_no_false_alarm(books, case):
    load(books, CASES[case][0])
    assert books.verdict("statements_roll_forward").passed
    assert books.verdict("statements_have_no_gaps").passed


def test_a_line_keeps_its_id_and_takes_the_banks_last_wording(books):
    books.bank(ofx(1, 27, CAFE), name="1")
    [line_id] = books.column("select line_id from cash.bank_transactions")
    assert line_id == "cad0d5a85c0bcabd-1"  # as stored matches have it
    books.bank(ofx(1, 30, (28, -7, "CAFE ROMA", "A2")), name="2")
    assert books.rows("select line_id, description from cash.bank_transactions") == [(line_id, "CAFE ROMA")]


def test_a_line_does_not_take_the_id_of_its_deleted_twin(books):
    books.bank(ofx(1, 28, CAFE, (*CAFE[:3], "A5")), name="1")
    before = books.lookup("select bank_id, line_id from cash.bank_transactions")
    books.bank(ofx(28, 30, DELETE), name="2")
    assert books.lookup("select bank_id, line_id from cash.bank_transactions") == {"A5": before["A5"]}


def downloads(chance, lines):
    """Overlapping files that cover a history, each with true balances, and ids and wording of its own style."""

    def balance(count):
        return sum(line[1] for line in lines[:count])

    def restyled(shown, ids, tag):
        made = {"stable": lambda n, own: own, "none": lambda n, own: None, "new": lambda n, own: f"{tag}x{n}"}
        made["counted"] = lambda n, own: str(n + 1)
        renamed = chance.choice(["", "", f" {tag}"])
        return [(day, amount, text + renamed, made[ids](n, own)) for n, (day, amount, text, own) in enumerate(shown)]

    ids, first, files = chance.choice(["stable", "none", "new", "counted"]), 1, []
    while first <= 20:
        last = min(first + chance.randint(0, 6), 20)
        start, end = (sum(line[0] < day for line in lines) for day in (first, last + 1))
        shown, form = restyled(lines[start:end], ids, len(files)), chance.choice(["ofx", "camt", "bai2"])
        if form == "ofx":
            files.append(ofx(first, last, *shown, closing=balance(end)))
        elif form == "camt":
            files.append(camt(last, *shown, since=first, OPBD=balance(start), CLBD=balance(end)))
        for day in range(first, last + 1) if form == "bai2" else ():
            start, end = (sum(line[0] < each for line in lines) for each in (day, day + 1))
            if chance.random() < 0.3:
                early = restyled(lines[start : chance.randint(start, end)], ids, "early")
                files.append(bai2(day, *early, modifier=3))
            files.append(bai2(day, *restyled(lines[start:end], ids, day), opening=balance(start), closing=balance(end)))
        first = max(first + 1, last + 1 - chance.choice([0, 0, 1, 3]))
    return files


def history(seed):
    chance = random.Random(seed)
    days = sorted(chance.choices(range(1, 21), k=40))
    lines = [
        (day, chance.choice([-5, -5, -20, 30]), chance.choice(["FEE", "CARD"]), f"ID{n}") for n, day in enumerate(days)
    ]
    files = downloads(chance, lines)
    chance.shuffle(files)
    return files, sorted(line[:2] for line in lines)


def found_for(books, cases):
    """Each case's lines. All are loaded at once, in zips, with an account for each."""
    for place in range(max(map(len, cases))):
        files = {f"{n}.txt": each[place].replace("12345", str(n + 1)) for n, each in enumerate(cases) if each[place:]}
        books.bank("", name=f"{place:03}.zip").write_bytes(zipped(**files))
    rows = books.rows(
        "select account::integer, day(booking_date), signed_amount from cash.bank_transactions order by all"
    )
    return [[row[1:] for row in rows if row[0] == n + 1] for n in range(len(cases))]


def test_any_overlapping_downloads_give_the_true_history(books):
    histories = [history(seed) for seed in (*range(SEEDS), *LEVEL_DAYS, *MISLEADING_BALANCES)]
    found = found_for(books, [files for files, _ in histories])
    assert [seed for seed, (_, truth) in enumerate(histories) if found[seed] != truth] == []


@pytest.mark.parametrize("wording", ["cafecafe", "caferomacaferoma"], ids=["the first", "the later"])
def test_a_stored_match_holds_under_either_id_of_a_renamed_line(books, wording):
    books.table("accounts", "cash_code,bank_account", "OPS,12345")
    books.drop("unique_id,post_date,amount,cash_code", "a,2024-01-02,-7,OPS")
    books.bank(ofx(1, 27, CAFE), name="1")
    books.bank(ofx(1, 30, (27, -7, "CAFE ROMA", "A2")), name="2")
    hashed = hashlib.md5(f'["12345","USD","2024-01-27","-7.0000","{wording}"]'.encode()).hexdigest()
    made = {"is_match": True, "decided_by": "Dana", "decided_at": datetime.now(UTC)}
    with operations.transaction(books.project) as db:
        db.execute(bank_decisions.insert().values(**made, book_ids=["a"], bank_ids=[f"{hashed[:16]}-1"]))
    assert books.column("select method from cash.reconciliation") == ["manual", "manual"]
