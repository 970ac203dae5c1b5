"""The demo's collections policy: 74 profiles of 13 steps each, which makes 962 mappings."""

# Each segment's usual monthly bill, and how much slower than the usual ladder its own is.
SEGMENTS = {
    "Self-pay": (180, 1.0),
    "Payment plan": (120, 1.2),
    "Employer": (2_400, 1.0),
    "Insurer": (38_000, 1.4),
    "Clinic": (5_200, 1.0),
    "Laboratory": (1_600, 0.8),
    "Nursing home": (7_500, 1.2),
    "Research": (12_000, 1.4),
    "Tenant": (3_100, 0.8),
    "School": (900, 1.2),
    "Public body": (15_000, 1.6),
    "Overseas": (4_800, 1.0),
}
CURRENCIES = ("USD", "CAD", "EUR", "GBP", "AUD", "CHF")
KEY_ACCOUNT, ENTRY_DAYS = "key-account", 5
_LADDER = (
    *((0, "email"), (7, "email"), (11, "call"), (14, "email"), (21, "email"), (25, "call"), (28, "email")),
    *((35, "email"), (39, "call"), (42, "email"), (50, "suspend"), (60, "email"), (75, "write_off")),
)
_ISSUERS = """\
name,currency,contact,how_to_pay,address
Example Border Clinic,CAD,accounts@clinic.example,Pay at https://clinic.example/pay.,2 Example Street
"""
_SETTINGS = """\
company:
  name: Example Regional Hospital
  contact: accounts@hospital.example
  how_to_pay: Pay at https://hospital.example/pay, quoting your account reference.
  address: 1 Example Road, Exampletown
  pay_link: https://hospital.example/pay/{number}
notices:
  attach_statement: true
  days_before_due: 3
archive_after_days: 30
handoffs:
  approval_above: 5000
"""
_DO_NOT_CONTACT = "account_id,bill_unit_id,email,reason\nA-1012,,,Represented by counsel\n"


def files() -> dict[str, str]:
    """By path under rules/."""
    # Name, segment, currency, entry amount, pace, and days before the first step.
    profiles = [("default", "", "", 25, 1.0, 0), (KEY_ACCOUNT, "Key account", "", 1000, 1.6, 20)]
    profiles += [
        (f"{segment.lower().replace(' ', '-')}-{currency.lower()}", segment, currency, usual // 20 * 5, pace, 0)
        for segment, (usual, pace) in SEGMENTS.items()
        for currency in CURRENCIES
    ]
    thresholds = [f"{name},{segment},{code},{amount},{ENTRY_DAYS},1\n" for name, segment, code, amount, *_ in profiles]
    steps = [
        f"{name},{number},{wait + round(day * pace)},{action},,{8 if (day, action) == (60, 'email') else ''}\n"
        for name, *_, pace, wait in profiles
        for number, (day, action) in enumerate(_LADDER, start=1)
    ]
    return {
        "collections/profiles.csv": "profile,segment,currency,entry_amount,entry_days,exit_amount\n"
        + "".join(thresholds),
        "collections/steps.csv": "profile,step,day,action,template,interest_percent\n" + "".join(steps),
        "collections/do_not_contact.csv": _DO_NOT_CONTACT,
        "collections/issuers.csv": _ISSUERS,
        "collections/settings.yaml": _SETTINGS,
    }
