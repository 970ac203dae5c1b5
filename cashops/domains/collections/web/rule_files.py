"""The policy's tables and the templates, as forms ask for them."""

import re

from cashops.access import permissions
from cashops.access.actors import Role
from cashops.domains.collections.columns import DOMAIN
from cashops.domains.collections.outbox import notice_templates
from cashops.domains.collections.rules import parsing, settings
from cashops.web.declarations import Help, RuleFile, rule_table

ACTIONS = {"email": "Send a notice", "call": "Call", "suspend": "Suspend", "write_off": "Write off"}
PROFILES = rule_table(
    Role.COLLECTOR,
    parsing.PROFILES,
    "Policy",
    "When a customer enters collections and leaves, and what is done meanwhile.",
    page="/collections/policy",
    help={
        "profile": Help("A name of your choice, like default or key accounts.", "Profile"),
        "entry_amount": Help("Overdue, after credit.", "Chase from"),
        "entry_days": Help("Only invoices that are this late count.", "Days overdue"),
        "exit_amount": Help("A customer who owes no more than this is left alone.", "Stop at"),
        "segment": Help("Blank is every segment."),
        "currency": Help("Like EUR. Blank is every currency."),
    },
)
STEPS = rule_table(
    Role.COLLECTOR,
    parsing.STEPS,
    "Policy",
    "What is done, and when.",
    page="/collections/policy",
    help={
        "day": Help("Counted from when the customer enters collections. The first is usually 0."),
        "action": Help("", "What is done", ACTIONS),
        "template": Help("For a notice. Blank takes the one that suits its place.", "Wording"),
        "interest_percent": Help("For a notice: a yearly rate, like 8%.", "Interest"),
        "fee": Help("For a notice: a fixed sum."),
    },
)
DO_NOT_CONTACT = rule_table(
    Role.COLLECTOR,
    parsing.DO_NOT_CONTACT,
    "Do not contact",
    "These get no notice and no call. Give any one of a customer, an account and an address.",
    help={
        "bill_unit_id": Help("As on your invoices."),
        "account_id": Help("If one account has several customer ids."),
        "email": Help("An address, or a whole domain like @example.com."),
        "reason": Help(),
    },
)
RULE_FILES = (
    PROFILES,
    STEPS,
    DO_NOT_CONTACT,
    # It says where customers send their money.
    rule_table(
        Role.ADMINISTRATOR,
        parsing.ISSUERS,
        "Companies on notices",
        "In a group: whose name, address and payment details a customer's notices carry.",
        help={
            "name": Help("", "Company"),
            "entity": Help("Its code, as your invoices give it. Or leave it blank, and give a segment or a currency."),
            "segment": Help("Its customers' segment, for invoices that name no entity."),
            "currency": Help("Like GBP. Blank is every currency."),
            "sender": Help("Optional. An address that your mail server may send from."),
            "how_to_pay": Help("Its bank details."),
            "contact": Help("Optional. A phone number or an email address."),
            "address": Help("Optional. For letters and statements."),
            "pay_link": Help("Optional. Like https://example.com/pay/{number}."),
        },
    ),
    # It says what needs approval, and where mail and its password go.
    RuleFile(
        settings.FILE,
        "Collections settings",
        "Mail, guards, hand-offs and shadow mode.",
        permissions.ADMINISTRATOR,
        [DOMAIN],
    ),
)


def template(path: str) -> RuleFile | None:
    if not (named := re.fullmatch(rf"{notice_templates.FOLDER}/([a-z0-9_-]{{1,60}}(?:\.[a-z]{{2,3}})?)\.txt", path)):
        return None
    built_in, page = notice_templates.built_in().get(named[1], ""), "/collections/templates"
    return RuleFile(
        path, "Wording", "A notice's template.", permissions.COLLECTOR, [DOMAIN], built_in=built_in, page=page
    )
