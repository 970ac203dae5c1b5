"""A group through the API and the commands, and someone who is limited to one of its entities."""

import shutil

import fastexcel
import pytest

from cashops.web import endpoints, scoping
from cashops_tests.domains.cash import groups
from cashops_tests.quick import quick_reading
from cashops_tests.support import Books, D

OF_THE_PARENT = ("Bluebell", "Alder", "ESCROW", "US_PAY", "Term")


def publish_group(books):
    groups.borrowing(groups.group(books))
    open_bills = "A1,Alder,2024-04-03,300,US", "A2,Alder,2024-04-30,90,US", "Y1,Yew Ltd,2024-04-02,40,UK"
    groups.bills(books, *open_bills, header=f"{groups.BILLS},entity")
    budget = "US,Sales,1100,1200", "US,Payroll,-500,-500", "UK,Payroll,-100,-100"
    books.drop("entity,parameter,2024-03,2024-04", *budget, name="Plan.csv", feed="budgets")
    return books.publish("2024-04-01")


@pytest.fixture(scope="session")
def published_group(tmp_path_factory, migrated):
    books = Books(tmp_path_factory.mktemp("group"))
    books.project.data.mkdir()
    shutil.copyfile(migrated, books.project.operations)
    with quick_reading():
        publish_group(books)
    return books.project.root


@pytest.fixture(autouse=True)
def group(books, published_group):
    shutil.copytree(published_group, books.project.root, dirs_exist_ok=True, ignore=shutil.ignore_patterns("inbox"))
    return books.on("2024-04-01")


@pytest.fixture
def limited(person):
    ann = person("ann", "treasurer")
    person("administrator").post("/users/limit", name="ann", entities=["uk"])
    return ann


def cells(content):
    book = fastexcel.read_excel(content)
    rows = {
        name: book.load_sheet(name, header_row=None, dtypes="string").to_polars().rows() for name in book.sheet_names
    }
    return {name: [cell for row in own for cell in row if cell] for name, own in rows.items()}


def test_an_entity_is_shown_in_its_own_currency_and_the_group_in_the_reporting_one(person):
    viewer = person("viewer")
    assert viewer.get("/cash/summary")["currency"] == "USD"
    assert viewer.get("/cash/summary", entity="uk")["currency"] == "GBP"
    by_entity = viewer.get("/cash/accounts/today", by="entity")
    assert {row["entity"]: D(row["unrestricted"]) for row in by_entity["rows"]} == {"US": 5330, "UK": 520}
    assert list(map(D, viewer.column("/cash/accounts/today", "total", entity="UK"))) == [260]
    days = viewer.get("/cash/forecast/days", limit=1000)["rows"]
    assert D(viewer.get("/cash/summary")["lowest_cash"]) == min(D(day["closing_cash"]) for day in days) - 9000
    assert "Did you mean" in viewer.get("/cash/summary", 422, entity="UKK")["problems"][0]


def test_a_limited_user_sees_nothing_of_another_entity_by_any_route(limited, person):
    whole, asked = person("viewer"), 0
    arguments = {"account": "US_PAY", "parameter": "Sales", "month": "2024-03-01", "week": 1, "unique_id": "3-0"}
    arguments |= {"first": "2024-01-01", "last": "2024-03-01", "id": "3-0"}
    for endpoint in endpoints.everything():
        is_read = endpoint.style in ("read", "listing")
        if scoping.is_by_entity(endpoint.path) and is_read:
            fields = endpoint.arguments.model_fields
            query = {name: arguments[name] for name, field in fields.items() if field.is_required()}
            own, theirs = (
                each.http.get(f"/api/v1{endpoint.path}", params=query, headers=each.headers)
                for each in (limited, whole)
            )
            assert (theirs.status_code, own.status_code) in ((200, 200), (200, 422)), (endpoint.path, theirs.text)
            assert own.status_code == 422 or not [word for word in OF_THE_PARENT if word in own.text], endpoint.path
            asked += own.status_code == 200
            limited.fetch(endpoint.path, 403, entity="US", **query)
        elif not endpoint.path.startswith(("/tokens", "/me/", "/freshness", "/cash/bills/", "/cash/entities/")):
            limited.fetch(endpoint.path, 403) if is_read else limited.post(endpoint.path, 403)
    assert asked > 35
    limited.post("/cash/entities/close", 403, entity="US", month="2024-01")
    limited.fetch("/metrics", 403)
    limited.upload("a.csv", b"a,b", 403)
    limited.fetch("/board-pack", 403, entity="US")
    assert not [word for word in OF_THE_PARENT if word in str(cells(limited.fetch("/board-pack").content))]


def test_a_shortfall_does_not_tell_what_another_entity_can_spare(group, limited, person):
    group.table("accounts", groups.ACCOUNTS, "US_OP,US,,", "US_PAY,US,,", "ESCROW,US,yes,", "UK_OP,UK,,90000")
    group.publish("2024-04-01")
    covers = [row for row in person("viewer").get("/cash/accounts/shortfalls")["rows"] if row["entity"] == "UK"]
    assert "US_OP" in [row["source"] for row in covers]
    [own] = limited.get("/cash/accounts/shortfalls")["rows"]
    assert (own["cover"], own["source"], D(own["amount"])) == ("group", None, sum(D(row["amount"]) for row in covers))


def test_budgets_loans_and_settings_follow_a_renamed_line(group, person):
    treasurer, planned = person("treasurer"), "select sum(amount) from cash.budget_figures where parameter = '{}'"
    header = "loan_id,cash_code,balance,interest_percent,first_date,last_date,repayment,parameter,interest_parameter"
    group.table("loans", header, "Term,US_OP,1200,12,2024-04-15,2025-03-15,equal,Debt,Debt")
    settings = group.project.rules / "cash/settings.yaml"
    settings.write_text(settings.read_text() + "\npayables: {parameter: Suppliers}\n")
    for old, new in (("Sales", "Revenue"), ("Debt", "Borrowing"), ("Suppliers", "Vendors")):
        treasurer.post(
            "/rules/save-several", edits=treasurer.post("/cash/rename-draft", parameter=old, to=new)["edits"]
        )
    group.publish("2024-04-01")
    assert group.published(planned.format("Revenue")) == [(2300,)]
    assert group.published("select distinct interest_parameter from cash.loan_payments") == [("Borrowing",)]
    assert "Vendors" in settings.read_text()


def test_a_limited_user_decides_only_their_own_bills(limited, person):
    bills = {row["bill_id"]: row["bill_key"] for row in person("viewer").get("/cash/bills")["rows"]}
    assert "Alder" not in limited.refusal("/cash/bills/hold", bills=["A1"], reason="Disputed")
    limited.refusal("/cash/bills/hold", bills=[bills["A1"]], reason="Disputed")
    limited.post("/cash/bills/hold", bills=["Y1"], reason="Disputed")


def test_a_limit_can_be_lifted_and_is_refused_for_an_administrator(limited, person):
    administrator = person("administrator")
    administrator.refusal("/users/limit", name="administrator", entities=["UK"])
    administrator.post("/users/limit", name="ann", entities=[])
    assert limited.get("/cash/summary")["currency"] == "USD"


def test_a_held_bill_and_a_draw_move_the_lowest_day_and_the_covenants(person):
    treasurer = person("treasurer")
    treasurer.post("/cash/scenarios/save", name="Hold", changes=[{"kind": "held_bill", "name": "A1"}])
    draw = {"kind": "draw", "name": "overdraft", "amount": 100, "day": "2024-04-01"}
    treasurer.post("/cash/scenarios/save", name="Draw", changes=[draw])
    courses = {course["name"]: course for course in treasurer.get("/cash/scenarios")["courses"]}
    [base] = [course for course in courses.values() if course["id"] is None]

    def floor(course, name="Floor"):
        return next(each["lowest"] for each in course["covenants"] if each["covenant"] == name)

    for name, gain in (("Hold", 300), ("Draw", 200)):
        assert D(courses[name]["daily_cash"][-1]) - D(base["daily_cash"][-1]) == gain
        assert D(courses[name]["lowest_cash"]) - D(base["lowest_cash"]) == gain
        assert floor(courses[name]) - floor(base) == pytest.approx(gain)
    treasurer.post("/cash/scenarios/save", name="Yew", changes=[{"kind": "held_bill", "name": "Yew Ltd"}])
    [yew] = [course for course in treasurer.get("/cash/scenarios")["courses"] if course["name"] == "Yew"]
    # The subsidiary's covenant is in pounds, counts its headroom already, and gains nothing from the parent's bill.
    own = [floor(course, "UK floor") - floor(base, "UK floor") for course in (courses["Hold"], courses["Draw"], yew)]
    assert own == pytest.approx([0, 0, 40])
    assert "Only 750.00" in treasurer.refusal("/cash/scenarios/save", name="More", changes=[draw | {"amount": 751}])
    late = {"kind": "late_customer", "name": "Nobody", "days": 30}
    assert "is not a customer" in treasurer.refusal("/cash/scenarios/save", name="Late", changes=[late])


def test_the_budget_is_compared_for_the_group_and_for_an_entity(person):
    def payroll(**query):
        rows = person("viewer").get("/cash/budget", **query)["rows"]
        return next(
            [D(row[n]) for n in ("budget", "actual", "variance")] for row in rows if row["parameter"] == "Payroll"
        )

    assert payroll() == [-700, -900, -200]
    assert payroll(entity="UK") == [-100, -150, -50]


def test_the_board_pack_opens_with_a_summary_which_is_also_a_pdf(person):
    sheets = cells(person("viewer").fetch("/board-pack").content)
    assert next(iter(sheets)) == "Summary"
    assert {"Quarters", "Entities", "Accounts", "Budget", "Weeks by line", "Payables"} <= set(sheets)
    assert "14850" in sheets["Summary"]
    assert any("UK_OP" in str(cell) for cell in sheets["Summary"])
    assert person("viewer").fetch("/board-pack", format="pdf").content.startswith(b"%PDF")


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("entities", "Eliminations"),
        ("accounts", "5,850.00"),
        ("accounts uk_op --format csv", "GBP"),
        ("liquidity", "Overdraft"),
        ("payables --entity UK", "Yew Ltd"),
        ("payables --ageing", "390.00"),
        ("payment-run", "can be paid"),
        ("budget --by quarter", "Payroll"),
        ("statement --entity UK", "260.00"),
    ],
)
def test_the_commands(cashops, monkeypatch, command, expected):
    monkeypatch.setenv("COLUMNS", "200")
    assert expected in cashops(*command.split()).out
