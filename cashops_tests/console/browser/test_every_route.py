"""Every route with every role, and with none."""

import re

import httpx
import pytest

from cashops.access.actors import Role
from cashops.web import domains, endpoints
from cashops.web.widgets import shell
from cashops_tests.console import serving
from cashops_tests.console.support import MARKUP, secret_for
from cashops_tests.console.words import jargon_in

pytestmark = pytest.mark.browser

WORKERS = "treasurer collector analyst"
# Written out here, and not read from the code. The first pattern that a route matches gives its roles.
WHO_MAY = {
    r"(GET|POST) .*/users.*": "administrator",
    r"GET .*/audit": "approver administrator",
    r"GET .*/counterparties/(drift|fit|hit-decisions|call-backs)": "analyst approver",
    r"GET .*/(counterparties.*|outlook/(?!receipts).*)": f"viewer approver {WORKERS}",
    r"GET /upload/check|POST .*/(uploads|files).*": WORKERS,
    r"GET /rules/start": "treasurer",
    r"GET .*|POST .*/(me|tokens)/.*": " ".join(Role),
    r"POST .*/(approve|switch)": "approver",
    r"POST .*/reject": f"approver {WORKERS}",
    r"POST .*/(rules|settings)/.*": f"administrator {WORKERS}",
    r"POST .*/cash/.*": "treasurer",
    r"POST .*/collections/.*": "collector",
    r"POST .*/counterparties/.*": "analyst",
}
ARGUMENTS = {
    "month": "2024-01",
    "parameter": "Sales",
    "unique_id": "m",
    "account": "OPS",
    "unit": "V",
    "part": "values",
}
ARGUMENTS |= {
    "path": "cash/rules.csv",
    "who": "crm/a",
    "question": "shared_links",
    "week": 1,
    "text": "supplies",
    "counterparty_id": "CP-1",
}
QUERIES = {
    "/statement/figure": "month=2024-01&parameter=Sales",
    "/statement/transaction": "id=m",
    "/forecast/line": "parameter=Sales",
    "/cash/account": "account=OPS",
    "/statement/budget/line": "parameter=Sales",
    "/search": "text=supplies",
    "/settings/form": "name=opening-balance",
    "/api/v1/settings/form": "name=limits",
    "/settings/table": "path=cash/accounts.csv",
    "/rules/file": "path=cash/rules.csv",
    "/rules/history": "path=cash/rules.csv",
    "/rules/find": "id=r4000",
    "/bank/account": "account=OPS",
    "/collections/unit": "id=V",
    "/counterparties/card": "id=crm/a",
    "/counterparties/rows": "id=crm/a",
    "/api/v1/table": "name=cash.rules",
    "/api/v1/collections/report": "name=performance",
}


def pages():
    endpoints.import_all("pages")
    return [f"{path}?{QUERIES.get(path, '')}" for path in shell.PAGES]


def routes(web):
    yield from (("GET", address) for address in [*pages(), "/api/v1/openapi.json"])
    for path, methods in web.openapi()["paths"].items():
        for method, operation in methods.items():
            needed = [each["name"] for each in operation.get("parameters", ()) if each["required"]]
            query = "&".join(f"{name}={ARGUMENTS[name]}" for name in needed if name in ARGUMENTS)
            yield method.upper(), f"{path}?{QUERIES.get(path, query)}"


@pytest.mark.parametrize("role", [None, *Role])
def test_every_route(console, web, role):
    """A write is sent with no arguments, so one that is allowed is refused for that, and changes nothing."""
    project = console.books.project
    cookies = serving.session_cookie(project, role) if role else {}
    headers = {"Authorization": f"Bearer {secret_for(project, role)}"} if role else {}
    found, expected = {}, {}
    with httpx.Client(base_url=console.url, cookies=cookies, headers=headers, timeout=60, trust_env=False) as http:
        for method, address in routes(web):
            route = f"{method} {address.partition('?')[0]}"
            found[route] = http.request(method, address, json={} if method == "POST" else None).status_code
            allowed = next(roles for pattern, roles in WHO_MAY.items() if re.fullmatch(pattern, route))
            if not role or route.endswith("webhook"):
                expected[route] = 401 if "/api/" in route else 303
            elif role not in allowed.split():
                expected[route] = 403
            else:
                lacks_arguments = route.endswith("/difference") or (method == "POST" and not route.endswith("simulate"))
                expected[route] = 422 if lacks_arguments else 200
        assert http.get("/healthz").status_code == 200
    assert len(found) > 120
    assert found == expected


def test_every_page_draws_on_a_phone_in_plain_words_and_shows_markup_as_text(console, window):
    page = window(console.url, serving.session_cookie(console.books.project, "all", *Role), serving.PHONE)
    forms = [each.href for each in (*domains.settings_forms().values(), *domains.rule_files().values())]
    with_markup, jargon = [], {}
    for address in dict.fromkeys([*pages(), *forms]):
        page.goto(address)
        page.get_by_role("heading", level=1).wait_for()
        assert page.evaluate("document.documentElement.scrollWidth") <= serving.PHONE["width"], address
        assert page.locator("main img").count() == 0
        text = page.locator("main").inner_text()
        with_markup += [address] * (MARKUP in text)
        jargon[address] = jargon_in(text)
        if address.startswith(("/collections", "/forecast/receipts")):  # only a supplier's invoice is a bill
            jargon[address] += re.findall(r"(?i)\bbills?\b.{0,30}", text)
    assert len(with_markup) >= 4
    advanced = {address for address in jargon if address.startswith("/rules/file")}
    assert {address: found for address, found in jargon.items() if found and address not in advanced} == {}
    assert all(jargon[address] for address in advanced)
