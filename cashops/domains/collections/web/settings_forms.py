"""The forms of `rules/collections/settings.yaml`. Mail has a page of its own, since it takes a password."""

from cashops.access import permissions
from cashops.access.permissions import Need
from cashops.domains.collections.rules.settings import FILE, WEEKDAYS, CollectionsSettings
from cashops.web.declarations import Setting, SettingsForm

LANGUAGES = {"en": "English", "en_US": "English (US dates)", "de": "German", "fr": "French", "es": "Spanish"}


def _form(name: str, title: str, about: str, *settings: Setting, need: Need = permissions.COLLECTOR) -> SettingsForm:
    return SettingsForm(name, title, about, FILE, CollectionsSettings, need, settings)


FORMS = (
    _form(
        "company",
        "Your company",
        "What notices, statements and letters say about you.",
        Setting("company.name", "Name", hint="It signs each notice."),
        Setting("company.contact", "Whom to contact", hint="An email address or a phone number."),
        Setting("company.address", "Postal address", "lines", "For statements and letters."),
        Setting("company.how_to_pay", "How to pay", "lines", "Your bank details. Start a line with [de] for German."),
        Setting("company.pay_link", "Pay link", hint="Like https://example.com/pay/{number}, for each invoice."),
        Setting("currency", "Currency of invoices", hint="For those that state none, like EUR."),
    ),
    _form(
        "notices",
        "Languages, reminders and statements",
        "What goes out besides the steps of your policy, and in what form.",
        Setting("notices.language", "Language", hint="For customers who have none.", options=LANGUAGES, is_open=True),
        Setting("notices.days_before_due", "Remind before the due date", "number", "In days. Blank is never."),
        Setting("notices.statement_day", "Day for monthly statements", "number", "From 1 to 28. Blank is never."),
        Setting("notices.attach_statement", "Attach a statement of account to each notice", "flag"),
        Setting("notices.html", "Lay notices out as a page, with plain text too", "flag"),
    ),
    _form(
        "guards",
        "When notices may go",
        "These hold once mail is set up. For notices that you send yourself, they hold only if you fill them in.",
        Setting("guards.hours", "Hours", hint="Like 09:00-17:00, or off."),
        Setting("guards.days", "Days", "several", options={day: day.title() for day in WEEKDAYS}),
        Setting("guards.notices_per_week", "Most notices to one address in a week", hint="A number, or off."),
        Setting("guards.quiet_hours", "Stop when no invoices have come for", hint="In hours, or off."),
    ),
    _form(
        "waits",
        "Waits",
        "How many days each thing is given.",
        Setting("promise_grace_days", "Grace for a promise or an instalment", "number"),
        Setting("notice_days", "From a notice to a suspension or write-off", "number", "At least."),
        Setting("call_lapse_days", "Drop a call that is not made within", "number", "Blank is never."),
        Setting("payment_hold_days", "Billing may take this long to book a payment", "number"),
        Setting("handoffs.acknowledge_days", "Billing should answer a hand-off within", "number"),
        Setting("archive_after_days", "Archive a closed case after", "number"),
    ),
    _form(
        "short-payments",
        "Short payments",
        "What a payment leaves unpaid is not chased if it is within both limits, or is a discount taken in time.",
        Setting("receipts.tolerance_amount", "Let go at most", "amount", "For each payment."),
        Setting("receipts.tolerance_percent", "And at most this percentage", "number", "Of the invoices that it pays."),
        Setting("receipts.discount_percent", "Discount for paying early, in percent", "number"),
        Setting("receipts.discount_days", "If paid within", "number", "Days from the invoice's date."),
    ),
    _form(
        "who-is-chased",
        "Who is chased",
        "How to read the statuses and payers that billing gives your customers.",
        Setting("chased_statuses", "Statuses that are chased", "several"),
        Setting("closed_statuses", "Statuses that mean closed", "several"),
        Setting("subordinate_pay_types", "Pay types that mean a parent pays", "several"),
        Setting(
            "child_bills",
            "A child's invoices are",
            options={"auto": "Worked out", "included": "Included in its parent's", "separate": "Owed as well"},
        ),
    ),
    _form(
        "collections-approvals",
        "What collections needs approved",
        "Above these limits, an approver has to agree.",
        Setting("handoffs.approval_above", "A suspension or write-off above", "amount"),
        Setting("guards.notices_per_day", "More notices in a day than", hint="A number, or off."),
        Setting("snapshots.closing_share", "An export that closes more of the debt than", "share"),
        Setting("snapshots.closing_bills", "In at least so many invoices", "number"),
        Setting("mode", "Until a segment is cut over", options={"live": "Act", "shadow": "Decide, and send nothing"}),
        need=permissions.ADMINISTRATOR,
    ),
    _form(
        "hand-offs",
        "Hand-offs to billing",
        "How your billing system is told of a suspension, a write-off or a payment that was applied.",
        Setting("handoffs.transport", "They go", options={"file": "In files", "webhook": "To a web address"}),
        Setting("handoffs.url", "The address for suspensions and write-offs", hint="Like https://example.com/hooks."),
        Setting("handoffs.applications_url", "The address for applied payments", hint="Blank keeps them in files."),
        Setting("handoffs.timeout_seconds", "Seconds to wait for an answer", "number"),
        need=permissions.ADMINISTRATOR,
    ),
)
