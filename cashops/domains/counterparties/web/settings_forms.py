"""The counterparties' settings, as an analyst sees them."""

from functools import partial
from typing import get_args

import pycountry

from cashops.access import permissions
from cashops.domains.counterparties.columns import DOMAIN, FIELD_NAMES
from cashops.domains.counterparties.conforming.identifiers import TITLES
from cashops.domains.counterparties.rules.parsing import RESOLUTION_FILE, SETTINGS_FILE
from cashops.domains.counterparties.rules.settings import CounterpartySettings, KycMonths, Resolution, Survivorship
from cashops.domains.counterparties.sources.feeds import FEEDS, Place
from cashops.web import formatting
from cashops.web.declarations import Setting, SettingsForm
from cashops.web.site import RequestContext

_COUNTRIES = dict(
    sorted(
        ((each.alpha_2, getattr(each, "common_name", each.name)) for each in pycountry.countries), key=lambda c: c[1]
    )
)
_IDENTIFIERS = {name: title[0].upper() + title[1:] for name, title in TITLES.items() if name != "person_id"}
_WINNERS = {"latest": "The latest", "priority": "The most trusted source's", "most_common": "The one that most give"}
_WINNERS |= {"longest": "The longest", "highest": "The highest or latest", "lowest": "The lowest or earliest"}
_CLOSINGS = {each: formatting.title(each) for each in ("false_positive", "no_action", "escalated", "remediated")}
WEIGHTS_FORM = "matching-weights"
WEIGHTS = {
    "address": "The same address adds",
    "incorporation_date": "The same date of incorporation adds",
    "people": "A shared owner or director adds",
    "phone": "The same phone number adds",
    "email": "The same e-mail address adds",
    "domain": "The same web domain adds",
    "account": "A shared bank account adds",
    "country": "The same country adds",
    "other_address": "Another address takes",
    "other_date": "Another date of incorporation takes",
    "other_country": "Another country takes",
    "other_type": "A person against a company takes",
    "other_legal_form": "Another legal form takes",
}
_SHARES = {"name": "Name", "jurisdiction": "Country", "incorporation_date": "Date of incorporation"}
_SHARES |= {"address": "Address", "counterparty_type": "Type"}


def _published(context: RequestContext, table: str, columns: str) -> list[tuple[str, ...]]:
    open_version = context.published(DOMAIN)
    if not (open_version and table in open_version.version.tables):
        return []
    return [
        tuple(row.values())
        for row in open_version.rows(f"select distinct {columns} from {DOMAIN}.{table} order by all")
    ]


def sources(context: RequestContext) -> list[str]:
    return [source for (source,) in _published(context, "files", "source")]


def _trusted(context: RequestContext) -> list[Setting]:
    hint = "Pick them in order, the most trusted first."
    return [Setting("source_priority", "Trusted sources", "several", hint, sources(context), is_open=True)]


def _never_stale(context: RequestContext) -> list[Setting]:
    lists, hint = [name for (name,) in _published(context, "watchlists", "list")], "Such as a list of your own."
    return [Setting("screening.never_stale", "Lists that never go out of date", "several", hint, lists, is_open=True)]


def _let_through(context: RequestContext) -> list[Setting]:
    fields = {feed.kind: feed.layout.fields for feed in FEEDS if feed.layout}
    return [
        Setting(
            ("log_and_continue", Place(source, kind).folder),
            f"In the {kind} of {source}",
            "several",
            options={name: formatting.title(name) for name in fields[kind] if name != "op"},
            is_open=True,
        )
        for source, kind in _published(context, "files", "source, feed")
    ]


def _winner(field: str) -> Setting:
    options = {rule: _WINNERS[rule] for rule in get_args(Survivorship.model_fields[field].annotation)}
    return Setting(f"survivorship.{field}", formatting.title(field), options=options)


_settings = partial(SettingsForm, path=SETTINGS_FILE, model=CounterpartySettings, need=permissions.ANALYST)
_resolution = partial(SettingsForm, path=RESOLUTION_FILE, model=Resolution, need=permissions.ANALYST)
FORMS = (
    _settings(
        "home-country",
        "Home country",
        "Where you are, which tells residents from non-residents.",
        settings=(
            Setting("home_country", "Home country", options=_COUNTRIES, is_open=True),
            Setting(
                "currency", "Currency of counterparties' transactions", hint="For those that state none, like EUR."
            ),
        ),
    ),
    _settings(
        "screening",
        "Screening and bank details",
        "What counts as a hit, when a watchlist is out of date, and which changes of account are suspicious.",
        settings=(
            Setting(
                "screening.least_score",
                "Score from which a name is a hit",
                "number",
                "From 0.6, which finds more, to 1.",
            ),
            Setting("screening.stale_after_days", "Days until a watchlist is out of date", "number"),
            Setting("reverted_within_days", "Days in which changing an account back is suspicious", "number"),
        ),
        more=_never_stale,
    ),
    _settings(
        "due-diligence",
        "Due diligence",
        "How long a KYC check lasts, and what the investigations look for.",
        settings=(
            *(
                Setting(f"kyc_months.{risk}", f"Months that KYC lasts: {risk}", "number")
                for risk in KycMonths.model_fields
            ),
            Setting("owner_threshold_percent", "Share from which an owner is significant", "number", "Like 25%."),
            Setting("days_after_finding", "Days after a finding in which a change is listed", "number"),
            Setting("remedied_dispositions", "Ways of closing an alert that settle it", "several", options=_CLOSINGS),
            Setting("review_within_days", "Days until a review is overdue", "number"),
            Setting(
                "bronze_retention_days",
                "Days to keep a file that was taken back",
                "number",
                "If it is blank, for ever.",
            ),
        ),
    ),
    _settings(
        "which-value-wins",
        "Which value wins",
        "When the records of one counterparty disagree, these choose what its card shows.",
        settings=tuple(map(_winner, FIELD_NAMES)),
        more=_trusted,
    ),
    _settings(
        "source-changes",
        "Changes that need no approval",
        "A new kind of value in these columns is noted, and does not hold its file back. Each loaded source is listed.",
        settings=(),
        more=_let_through,
    ),
    _resolution(
        "matching",
        "Matching",
        "When two records are merged, and when you are asked. A score runs from 0 to 1, and equal names give 0.9.",
        settings=(
            Setting("thresholds.merge", "Score from which records merge", "number"),
            Setting("thresholds.review", "Score from which you are asked", "number"),
            Setting("identifiers", "Identifiers that merge records", "several", "The strongest first.", _IDENTIFIERS),
            Setting("shared_identifiers", "Those that need the names to agree too", "several", options=_IDENTIFIERS),
            Setting(
                "most_names_per_identifier", "Most names on one identifier", "number", "On more, it is a placeholder."
            ),
            Setting("date_window_days", "Days by which dates of incorporation may differ", "number"),
            Setting("reviews_per_counterparty", "Questions at a time on one counterparty", "number"),
            Setting(
                "largest_block",
                "Most records that are all compared with each other",
                "number",
                "Of those that share a word or an address. If it is blank, it suits your number of records.",
            ),
            Setting(
                "use_person_id", "Match people by passport or national id", "flag", "Only if you are permitted to."
            ),
        ),
    ),
    _resolution(
        WEIGHTS_FORM,
        "Weights of the evidence",
        "What each piece of evidence adds to the score of two names, or takes from it.",
        settings=tuple(Setting(f"weights.{name}", label, "number") for name, label in WEIGHTS.items()),
    ),
    _resolution(
        "weighted-mean",
        "A weighted mean instead",
        "For a policy that prescribes fixed shares, which add up to 100%. It finds fewer matches.",
        settings=(
            Setting("scorer", "Pairs are scored by", options={"rarity": "The evidence", "weighted": "This mean"}),
            *(Setting(f"weighted.{name}", label, "share") for name, label in _SHARES.items()),
            Setting(
                "weighted.missing", "A missing value", options={"zero": "Scores nothing", "renormalise": "Is left out"}
            ),
        ),
    ),
)
