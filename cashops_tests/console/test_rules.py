"""Editing rules: rows, previews, stale copies and history."""

import pytest

from cashops.core.errors import Refused
from cashops.domains.cash.rules.rule_tables import RULES as RULE_TABLE
from cashops.engine.rule_text import RuleText
from cashops_tests.support import RULE_COLUMNS, D

RULES = "cash/rules.csv"
TOTALS = """select month_of(cash_date), section, parameter, sum(signed_amount) from cash.categorized_transactions
    where section != 'excluded' group by all"""
SAVED = "Our rules\r\n\r\nRule ID;Type;GL Account;Parameter;Note\r\n# by account\r\n"
SAVED += 'r1 ;GL_EXACT;0510;Rent;"a;\r\nb"\r\nr2;GL_EXACT;6;Fees\r\n'


@pytest.fixture
def ann(firm, person):
    return person("ann", "treasurer")


def test_editing_a_row_leaves_the_rest_of_the_file_as_it_was():
    text = RuleText(SAVED, RULE_TABLE.layout)
    assert {row: cells["gl_account"] for row, cells in text.rows().items()} == {5: "0510", 6: "6"}
    text.put(6, {"parameter": "Bank; fees", "valid_to": ""})
    assert str(text) == SAVED.replace("6;Fees", '6;"Bank; fees";')
    text.put(None, {"rule_id": "r3", "type": "DESCRIPTION", "pattern": "x", "parameter": "Rent"})
    text.remove(6)
    assert str(text) == SAVED.replace("Note", "Note;pattern").replace("r2;GL_EXACT;6;Fees", "r3;DESCRIPTION;;Rent;;x")


@pytest.mark.parametrize(("row", "before", "order"), [(2, 4, "bac"), (4, 2, "cab"), (2, None, "bca"), (4, None, "abc")])
def test_a_row_moves_before_another_or_to_the_end(row, before, order):
    text = RuleText("rule_id,type,parameter\na,T,P\nb,T,P\nc,T,P\n# the end", RULE_TABLE.layout)
    text.move(row, before)
    assert "".join(cells["rule_id"] for cells in text.rows().values()) == order and str(text).endswith("# the end\n")


@pytest.mark.parametrize("cells", [{"parameter": "=1+1"}, {"pattern": "@home"}, {"rule_id": "#1"}, {"nope": "x"}])
def test_a_cell_cannot_become_a_formula_or_a_comment(cells):
    with pytest.raises(Refused):
        RuleText("", RULE_TABLE.layout).put(None, cells)


def edit(person, path, text, route="/rules/save", **more):
    return person.post(route, path=path, based_on=person.get("/rules/file", path=path)["version"], text=text, **more)


@pytest.mark.parametrize(
    ("path", "change", "moved"),
    [
        (RULES, lambda text: text + "n,GL_RANGE,5000,5999,,,Equipment\n", 2),
        (RULES, lambda text: text + "n,GL_AND_DESC,5100,,,re:^ton,Equipment\n", 1),
        (
            RULES,
            lambda text: text.replace("r4000,GL_EXACT,4000,,,,Sales", "r4000,GL_EXACT,4000,,,,Sales,2024-02-01"),
            1,
        ),
        (RULES, lambda text: text.replace(RULE_COLUMNS, f"{RULE_COLUMNS}\nn,GL_EXACT,5100,,,,Sales"), 2),
        (RULES, lambda text: text + "n,GL_EXACT,5100,,,,Sales\n", 0),
        (RULES, lambda text: "", 6),
        ("cash/parameters.csv", lambda text: text.replace("investing", "excluded"), 1),
        ("cash/overrides.csv", lambda _: "override_id,unique_id,parameter\no,a,Equipment\n", 1),
        ("cash/settings.yaml", lambda text: text + "prefilters: [{name: Sweeps, gl_accounts: [5100]}]\n", 2),
    ],
)
def test_the_preview_is_what_the_run_then_does(firm, ann, path, change, moved):
    before = {tuple(key): total for *key, total in firm.published(TOTALS)}
    text = change(ann.get("/rules/file", path=path)["text"])
    preview = edit(ann, path, text, "/rules/preview")
    edit(ann, path, text)
    after = firm.lookup(TOTALS)
    changes = {
        key: after.get(key, 0) - before.get(key, 0) for key in before | after if after.get(key) != before.get(key)
    }
    assert {
        (row["month"], row["section"], row["parameter"]): D(row["change"]) for row in preview["by_month"]
    } == changes
    assert preview["moved"] == len(preview["moves"]) == moved


def test_the_preview_of_an_opening_balance_gives_the_closing_cash(ann):
    preview = edit(ann, "cash/settings.yaml", "opening_balance: {date: 2024-01-01, amount: 6000}", "/rules/preview")
    assert (preview["moved"], preview["closing_cash"]) == (0, ["6449.75", "7449.75"])


def test_a_mistake_is_refused_with_its_place_and_nothing_is_saved(ann):
    now = ann.get("/rules/file", path=RULES)
    said = ann.refusal("/rules/save", path=RULES, based_on=now["version"], text=now["text"].replace("Sales", "Sails"))
    assert 'row 2, column parameter: "Sails"' in said
    assert "is not in parameters.csv" in " ".join(edit(ann, "cash/parameters.csv", "", status=422)["problems"])
    assert ann.get("/rules/file", path=RULES) == now


def test_a_stale_edit_is_refused_with_the_difference_and_history_has_everyone(firm, ann, person):
    first = ann.get("/rules/file", path=RULES)
    edit(
        person("bo", "treasurer"),
        RULES,
        first["text"].replace("5100,,,,Supplies", "5100,,,,Equipment"),
        reason="capital",
    )
    said = ann.refusal("/rules/save", 409, path=RULES, based_on=first["version"], text=first["text"] + "#\n")
    assert "changed by bo" in said
    assert "-r5100,GL_EXACT,5100,,,,Supplies\n+r5100,GL_EXACT,5100,,,,Equipment" in said
    firm.rules("only,GL_EXACT,4000,,,,Sales")
    ann.post(
        "/rules/save", path=RULES, based_on=ann.get("/rules/file", path=RULES)["version"], version=first["version"]
    )
    assert ann.get("/rules/file", path=RULES) == first
    assert ann.column("/rules/history", "author", path=RULES) == ["ann", "edited on disk", "bo", "edited on disk"]


def test_only_rule_files_and_their_own_versions_can_be_read_or_saved(firm, ann):
    ledger = firm.published("select sha256 from cash.files")[0][0]
    assert "no such version" in ann.get("/rules/file", 422, path=RULES, version=ledger)["problems"][0]
    for path in ("../data/operations.db", "connectors.yaml", "collections/templates/../../x.txt"):
        ann.get("/rules/file", 422, path=path)
    for path in ("settings.yaml", "collections/profiles.csv", "counterparties/tiers.csv"):
        edit(ann, path, "#", status=403)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
def test_a_saved_csv_keeps_its_accents_for_excel(firm, ann, encoding):
    path = firm.project.rules / "cash/schedules.csv"
    path.write_bytes("# café\r\n".encode(encoding))
    assert "changes nothing" in edit(ann, "cash/schedules.csv", "# café\r\n", status=422)["problems"][0]
    edit(ann, "cash/schedules.csv", ann.get("/rules/file", path="cash/schedules.csv")["text"] + "# thé\r\n")
    assert path.read_bytes() == "# café\r\n# thé\r\n".encode("utf-8-sig")


def test_the_queue_suggests_what_similar_rows_were_given(ann):
    [entry] = ann.get("/cash/mapping-queue")["rows"]
    assert (entry["gl_account"], entry["net_amount"], entry["suggestion"]) == ("5150", "-50.25", "Supplies")
    draft = ann.post("/cash/mapping-draft", parameter="Supplies", pattern="=HYPERLINK(")
    assert edit(ann, RULES, draft["text"], "/rules/preview")["moves"][0]["unique_id"] == "f"


def test_the_preview_of_feeds_yaml_gives_its_effect_on_loaded_files(books, person):
    books.drop("post_date,amount", "2024-01-15,5")
    books.refusal()
    admin = person("administrator")
    based_on = admin.get("/rules/file", path="feeds.yaml")["version"]
    text = "cash/transactions: {sign: outflow_positive}"
    [note] = admin.post("/rules/preview", path="feeds.yaml", based_on=based_on, text=text)["notes"]
    assert "to money in 0.00 USD, money out 5.00 USD" in note
