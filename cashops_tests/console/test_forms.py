"""Settings forms, edits of several files, previews of cash, uploads by their kind, the start and search."""

import re
from typing import get_args

import pytest

from cashops.core import locks
from cashops.web import domains
from cashops_tests.console.support import TARN
from cashops_tests.support import mt940


def settings(person, route, name, status=200, **values):
    version = person.get("/settings/form", name=name)["version"]
    return person.post(f"/settings/{route}", status, name=name, based_on=version, values=values)


def edit(person, route, path, text):
    return person.post(
        f"/rules/{route}", path=path, based_on=person.get("/rules/file", path=path)["version"], text=text
    )


def test_a_form_changes_its_own_keys_and_keeps_the_rest_of_the_file(firm, person):
    treasurer, path = person("treasurer"), firm.project.rules / "cash/settings.yaml"
    path.write_text("# ours\nminimum_dcoh: 60  # the covenant\n" + path.read_text())
    settings(treasurer, "save", "limits", minimum_balance="250000.50")
    assert "# ours\nminimum_dcoh: 60  # the covenant\n" in path.read_text()
    assert treasurer.get("/settings/form", name="limits")["values"]["minimum_balance"] == "250000.50"
    assert "has no setting currency" in settings(treasurer, "save", "limits", 422, currency="EUR")["problems"][0]
    settings(treasurer, "save", "limits", 422, minimum_dcoh="0")
    settings(person("collector"), "save", "limits", 403, minimum_dcoh="1")
    settings(
        treasurer, "save", "opening-balance", **{"opening_balance.date": None, "opening_balance.cash_codes.OPS": None}
    )
    assert "opening_balance" not in path.read_text()


def test_a_line_with_a_dot_in_its_name_keeps_its_own_pay_days(firm, person):
    firm.parameters("Sales,operating", "Supplies,operating", "Equipment,investing", "Pay excl. tax,operating,payroll")
    settings(person("treasurer"), "save", "forecast", **{"forecast.cycles.Pay excl. tax.weekday": "friday"})
    assert "    Pay excl. tax:\n      weekday: friday" in (firm.project.rules / "cash/settings.yaml").read_text()


def test_a_form_adds_edits_and_removes_the_entries_of_a_list(firm, person):
    treasurer, path = person("treasurer"), firm.project.rules / "cash/settings.yaml"
    path.write_text(
        path.read_text() + "prefilters:\n  - {name: Old, gl_accounts: 1020}\n  - name: Kept  # ours\n    pattern: zba\n"
    )
    new = {"prefilters.2.name": "Paper", "prefilters.2.gl_accounts": ["5100"], "prefilters.2.nets_to_zero": False}
    assert settings(treasurer, "preview", "sweeps", **new)["effect"] == ["Cash rises by 200.00 USD."]
    settings(treasurer, "save", "sweeps", **new)
    settings(treasurer, "save", "sweeps", **{"prefilters.0.name": None, "prefilters.0.gl_accounts": None})
    settings(treasurer, "save", "sweeps", 422, **{"prefilters.2.name": "Everything"})
    values = treasurer.get("/settings/form", name="sweeps")["values"]
    assert [values[f"prefilters.{place}.name"] for place in range(3)] == ["Kept", "Paper", None]
    assert values["prefilters.1.gl_accounts"] == ["5100"] and "Kept  # ours" in path.read_text()


def test_every_setting_has_a_form_unless_it_is_an_engineers():
    def keys(model, *above):
        for name, field in model.model_fields.items():
            inner = [each for each in (field.annotation, *get_args(field.annotation)) if hasattr(each, "model_fields")]
            yield from keys(inner[0], *above, name) if inner else [".".join((*above, name))]

    forms = domains.settings_forms().values()
    asked = {
        (form.model, ".".join(filter(None, (form.listed_under, each.name)))) for form in forms for each in form.settings
    }
    lacking = {key for form in forms for key in keys(form.model) if (form.model, key) not in asked}
    by_the_project = r"opening_balance|forecast\.cycles|source_priority|log_and_continue|screening\.never_stale|mail\."
    engineers = r"memory_budget|threads|runs_at_once|dagster_runs_kept|console\..*url|handoffs\."
    engineers += r"|forecast\.(precedence|weekly_months|backtest_months)"
    assert {key for key in lacking if not re.match(f"{by_the_project}|{engineers}", key)} == set()


def test_a_preview_says_whether_to_ask_again_for_a_file_that_waits(firm, person, site):
    treasurer = person("treasurer")
    edits = treasurer.post("/cash/mappings-draft", mapped=[{"gl_account": "5150", "parameter": "Supplies"}])["edits"]

    def preview():
        site.forget()
        found = treasurer.post("/rules/preview-several", edits=edits)
        return found["moved"], found["waits_for"], len(found["notes"])

    assert preview() == (2, None, 0)
    firm.drop("unique_id,post_date,amount,gl_account,cash_code", "late,2024-03-04,-5,5150,OPS", name="late.csv")
    assert preview() == (2, None, 1)
    with locks.holding(firm.project, "up"):
        assert preview() == (2, "cash", 0)
        firm.publish()
        assert preview() == (3, None, 0)
        treasurer.post("/files/retract", file_id=treasurer.column("/files", "file_id")[0])
        assert preview() == (3, "cash", 0)


def test_a_merged_line_keeps_the_total_that_its_adjustments_gave(firm, person):
    treasurer, header = person("treasurer"), "parameter,month,amount,reason"
    rows = "Equipment,2024-04,-900,Van", "supplies,2024-05,-70,Stock", "Equipment,2024-05,-30,Tools"
    firm.table("adjustments", header, *rows, "Equipment,2030-01,-1,Far off")
    firm.publish()
    merge = {"parameter": "Equipment", "to": "Supplies"}
    assert "Supplies has no forecast for Jan 2030" in treasurer.refusal("/cash/rename-draft", **merge)
    firm.table("adjustments", header, *rows)
    totals = """select month, sum(amount) from cash.cashflow_forecast
        where parameter in ('Supplies', 'Equipment') and month in ('2024-04-01', '2024-05-01')
        group by all order by all"""
    before, draft = firm.published(totals), treasurer.post("/cash/rename-draft", **merge)
    assert before[0][1] < -900 and before[1][1] == -100
    assert draft["notes"][1].startswith("Supplies is adjusted to (100.00) in May 2024: (70.00) as adjusted for")
    treasurer.post("/rules/save-several", edits=draft["edits"])
    firm.publish()
    assert firm.published(totals) == before


def test_a_preview_leads_with_cash_and_takes_in_what_waits_for_a_run(firm, person):
    treasurer, header = person("treasurer"), "parameter,month,amount,reason\n"
    first = edit(treasurer, "preview", "cash/adjustments.csv", header + "Equipment,2024-04,-9000,Van")
    edit(treasurer, "save", "cash/adjustments.csv", header + "Equipment,2024-04,-9000,Van")
    second = edit(
        treasurer,
        "preview",
        "cash/adjustments.csv",
        header + "Equipment,2024-04,-9000,Van\nEquipment,2024-06,-100,Tools",
    )
    edit(
        treasurer, "save", "cash/adjustments.csv", header + "Equipment,2024-04,-9000,Van\nEquipment,2024-06,-100,Tools"
    )
    firm.publish()
    [(last,)] = firm.published("select arg_max(closing_cash, month) from cash.cash_position_monthly")
    assert f"Cash in twelve months goes from {last + 9100:,.2f} to {last + 100:,.2f}." in first["effect"]
    assert f"Cash in twelve months goes from {last + 100:,.2f} to {last:,.2f}." in second["effect"]
    once = edit(treasurer, "preview", "cash/one_offs.csv", "one_off_id,unique_id\no,s2")
    assert once["effect"][0].startswith("The lowest day ahead goes from")
    left_out = edit(
        treasurer,
        "preview",
        "cash/parameters.csv",
        "parameter,section,forecast\nSales,operating,seasonal\nSupplies,excluded,seasonal\nEquipment,investing,none",
    )
    assert left_out["effect"] == ["Cash rises by 200.00 USD."]


def test_the_preview_of_a_booking_is_what_the_run_gives(firm, person):
    firm.bank(mt940("5879.75", ("2024-02-10", -12, "", "Service charge"), opened="2024-01-31"), "feb.txt")
    firm.publish()
    treasurer = person("treasurer")
    edits = treasurer.post("/cash/bank-entry-draft", parameter="Bank fees", pattern="service charge")["edits"]
    assert treasurer.post("/rules/preview-several", edits=edits)["effect"] == ["Cash falls by 12.00 USD."]
    treasurer.post("/rules/save-several", edits=edits)
    firm.publish()
    assert firm.published("select amount from cash.cashflow_monthly where parameter = 'Bank fees'") == [(-12,)]


def test_all_that_names_a_line_follows_its_renaming_and_merging(firm, person):
    treasurer = person("treasurer")
    firm.table("overrides", "override_id,unique_id,parameter", "o,m,supplies")
    firm.write("rules/outlook/settings.yaml", "receipts_parameter: Sales")
    firm.publish()
    treasurer.post("/cash/close", month="2024-01")
    treasurer.post(
        "/cash/scenarios/save", name="Dear", changes=[{"kind": "percentage", "parameter": "Sales", "percent": 10}]
    )
    before = treasurer.get("/cash/scenarios")["courses"][1]["against_base"]
    for old, new in (("Sales", "Revenue"), ("Supplies", "revenue")):
        edits = treasurer.post("/cash/rename-draft", parameter=old, to=new)["edits"]
        assert treasurer.post("/rules/preview-several", edits=edits)["notes"] == []
        treasurer.post("/rules/save-several", edits=edits)
        firm.publish()
        assert old != "Sales" or treasurer.get("/cash/scenarios")["courses"][1]["against_base"] == before
    assert "Revenue" in (firm.project.rules / "outlook/settings.yaml").read_text()
    assert firm.published("from cash.restatements") == []
    firm.drop("unique_id,post_date,amount,gl_account,cash_code", "late,2024-03-29,5,4000,OPS", name="march.csv")
    firm.publish("2024-04-03")
    assert {name for (name,) in firm.published("select parameter from cash.forecasts_as_made")} <= {
        "Revenue",
        "Uncategorized",
        "Equipment",
    }
    assert firm.published("select 1 from cash.cashflow_monthly_enriched where parameter = 'Revenue' and variance != 0")


def test_several_files_are_saved_together_or_not_at_all(firm, person):
    treasurer, rules = person("treasurer"), firm.project.rules / "cash"
    edits = treasurer.post("/cash/mappings-draft", mapped=[{"gl_account": "5150", "parameter": "Loans"}])["edits"]
    firm.parameters("Sales,operating", "Supplies,operating", "Equipment,investing")
    treasurer.post("/rules/save-several", 409, edits=edits)
    assert "Loans" not in (rules / "rules.csv").read_text()
    edits = treasurer.post("/cash/mappings-draft", mapped=[{"gl_account": "5150", "parameter": "Loans"}])["edits"]
    treasurer.post("/rules/save-several", edits=edits)
    assert "Loans,financing" in (rules / "parameters.csv").read_text()
    assert treasurer.get("/cash/proposed-lines")["rows"] == []


def test_an_absurd_scenario_is_refused(firm, person):
    treasurer, tenfold = person("treasurer"), {"kind": "percentage", "parameter": "Sales", "percent": 10_000}
    assert "Make the changes smaller" in treasurer.refusal("/cash/scenarios/save", name="Moon", changes=[tenfold] * 40)
    treasurer.post(
        "/cash/scenarios/save",
        name="Far",
        changes=[{"kind": "delay", "parameter": "Sales", "months": 120, "last_month": "9999-12-01"}],
    )
    assert treasurer.get("/cash/scenario-figures")["total"] == 24


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ("Date,Payee,Account,Amount\n2024-03-13,Acme,5100,-5\n2024-03-14,Bolt,4000,9", "cash/transactions"),
        ("Date,Details,Amount,Balance\n2024-03-13,Acme,-5,95\n2024-03-14,Bolt,9,104", "cash/bank_statements"),
        ("Invoice,Customer,Due Date,Open Balance\n1,Umber,2024-03-13,5", "billing/bills/snapshot"),
        ("Customer ID,Name,Email\nU,Umber Ltd,ar@umber.example", "billing/contacts/snapshot"),
        ("Name,Email\nUmber Ltd,ar@umber.example", "billing/contacts/snapshot"),
        ("Vendor ID,Vendor Name,Country\n1,Acme,US", "counterparties/SOURCE"),
    ],
)
def test_upload_works_out_what_a_file_is(firm, person, content, kind):
    ann = person("ann", "treasurer", "collector", "analyst")
    assert ann.post("/uploads/inspect", upload=ann.upload("export.csv", content))["kind"] == kind


def test_one_column_fills_two_fields(firm, person):
    collector = person("collector")
    upload = collector.upload("c.csv", "Customer ID,Name,Email\nV,Vee,ar@vee.example")
    [row] = collector.post("/uploads/inspect", upload=upload)["sample"]
    assert (row["contact_id"], row["account_id"], row["email"]) == ("V", "V", "ar@vee.example")
    upload = collector.upload("d.csv", "Wer,Email\nV,ar@vee.example")
    choices = {"columns": {"Wer": ["contact_id", "account_id"]}}
    [row] = collector.post("/uploads/inspect", upload=upload, folder="billing/contacts/snapshot", choices=choices)[
        "sample"
    ]
    assert (row["contact_id"], row["account_id"]) == ("V", "V")


@pytest.mark.parametrize(
    ("role", "name", "header", "columns"),
    [
        ("analyst", "list.csv", "Vendor,Account #,Email", ("record_id", "legal_name")),
        ("analyst", "barred.csv", "Name,Account #,Email", ("entry_id", "name")),
        ("collector", "list.csv", "*ContactName,AccountNumber,EmailAddress", ("contact_id", "account_id", "name")),
    ],
)
def test_a_list_with_no_ids_asks_whether_its_names_serve(person, role, name, header, columns):
    ann = person(role)
    upload = ann.upload(name, f"{header}\nOak Yard,,a@oak.example\nAsh Tools,,a@ash.example")
    answer = ann.post("/uploads/inspect", upload=upload)["question"]["answers"][-1]
    found = ann.post("/uploads/inspect", upload=upload, choices={"answers": {answer["key"]: answer["value"]}})
    assert {found["sample"][0][column] for column in columns} == {"Oak Yard"}


def test_an_export_says_which_invoices_it_would_close(firm, person):
    collector = person("collector")
    upload = collector.upload("open.csv", "bill_id,bill_unit_id,due_date,amount_due\nU2,U,2024-01-31,40")
    totals = collector.post("/uploads/inspect", upload=upload, choices={"snapshots": "complete"})["totals"]
    assert "invoices that are not in it, and would close as paid: 1 (100.00 USD), such as U1" in totals
    assert "invoices that are new: 1 (40.00 USD), such as U2" in totals


def test_an_unknown_status_is_a_choice_with_its_figures(firm, person):
    collector = person("collector")
    upload = collector.upload(
        "open.csv", "Invoice,Customer,Due Date,Open Balance,Status\n1,A,2024-01-31,40,On ice\n2,B,2024-01-31,5,Open"
    )
    answers = collector.post("/uploads/inspect", upload=upload)["question"]["answers"]
    [draft] = [
        each
        for each in answers
        if each["figures"] == "1 row, for 40.00, would not count as owed" and "draft" in each["meaning"]
    ]
    found = collector.post("/uploads/inspect", upload=upload, choices={"answers": {draft["key"]: draft["value"]}})
    assert "amount due: 5.00 USD" in found["totals"]


def test_whoever_may_upload_a_file_may_take_it_back(firm, person):
    collector, analyst = person("collector"), person("analyst")
    loaded = collector.column("/files", "file_id", domain="collections")[0]
    analyst.post("/files/retract", 403, file_id=loaded)
    collector.post("/files/retract", file_id=loaded)
    broken = firm.write("data/inbox/billing/bills/snapshot/broken.csv", "nothing,useful")
    given = {"file": "billing/bills/snapshot/broken.csv"}
    analyst.post("/uploads/take-back", 403, **given)
    assert "not waiting" in collector.refusal("/uploads/take-back", file="billing/../../../rules/settings.yaml")
    assert collector.post("/uploads/reopen", **given)["folder"] == "billing/bills/snapshot"
    collector.post("/uploads/take-back", **given)
    [kept] = firm.project.data.glob("taken-back/*/broken.csv")
    assert (broken.exists(), kept.read_text()) == (False, "nothing,useful\n")


def test_search_finds_a_customer_a_vendor_a_transaction_and_an_amount(firm, person):
    viewer = person("viewer")
    assert viewer.column("/search", "title", text="umber") == ["Umber Ltd"]
    assert viewer.column("/search", "href", text="(1,200.00)") == ["/statement/transaction?id=s2"]
    assert "TARN VALLEY FOODS" in viewer.column("/search", "title", text="tarn valley")
    assert TARN not in person("administrator").column("/search", "title", text="tarn valley")


def test_attention_goes_by_urgency_and_then_by_money(firm, person):
    firm.settings(
        "opening_balance: {date: 2024-01-01, cash_codes: {OPS: 5000}}",
        "minimum_balance: 9000",
        "unmatched_warning_share: 0",
    )
    firm.publish()
    rows = [row for row in person("viewer").get("/attention")["rows"] if row["domain"] == "cash"]
    assert (rows[0]["check"], rows[0]["when"], rows[0]["page"]) == ("cash_stays_above_the_limits", "now", "/forecast")
    soon = [(row["check"], row["amount"]) for row in rows if row["when"] == "soon" and row["amount"]]
    assert soon == [("open_items_are_recent", "300.00"), ("little_is_unmatched", "50.25")]


def test_a_rejection_keeps_its_reason_and_a_close_does_not_date_the_board_pack(firm, person):
    treasurer, approver = person("treasurer"), person("approver")
    firm.write("rules/settings.yaml", "timezone: UTC", "approvals: {required: [reopen]}")
    firm.publish()
    treasurer.post("/cash/close", month="2024-01")
    assert treasurer.get("/freshness")["is_behind"] is False
    request = treasurer.post("/cash/reopen", month="2024-01", reason="A late invoice")["request"]
    approver.post("/approvals/reject", request=request, reason="Book it in March")
    assert treasurer.column("/approvals", "decision_reason", waiting=False, actions="reopen") == ["Book it in March"]
    treasurer.post("/files/retract", file_id=treasurer.column("/files", "file_id")[0])
    assert treasurer.get("/freshness")["is_behind"] is True
