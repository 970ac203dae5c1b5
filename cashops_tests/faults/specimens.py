"""A sound file of each kind that cashops parses, by domain and by its path in a project."""

import json

from cashops_tests.domains.cash.test_bank_files import FORMATS
from cashops_tests.domains.collections.test_replies import status

_BILL = {"bill_id": "B1", "bill_unit_id": "U1", "due_date": 19773, "amount_due": "JxA="}
_TYPES = [
    {"field": "due_date", "type": "int32", "name": "io.debezium.time.Date"},
    {
        "field": "amount_due",
        "type": "bytes",
        "name": "org.apache.kafka.connect.data.Decimal",
        "parameters": {"scale": "2"},
    },
]
_DEBEZIUM = {
    "schema": {"fields": [{"field": "after", "fields": _TYPES}]},
    "payload": {"op": "u", "before": None, "after": _BILL, "source": {"ts_ms": 1711000000000, "lsn": 77}},
}
_GOLDENGATE = {
    **{"op_type": "U", "op_ts": "2024-03-20 10:00:00.000000", "pos": "00000000010000001234"},
    "after": _BILL | {"due_date": "2024-02-20", "amount_due": 12.5},
}
_MT103 = """\
{1:F01BANKGB2LAXXX0000000000}{2:I103BANKDEFFXXXXN}{3:{121:eb6305c9-1f7f-49de-aed0-16487c27b42d}}{4:
:20:REF1
:32A:240131USD1250,50
:50K:/12345
Alder Works Ltd
:57A:BANKDEFF
:59F:/DE89370400440532013000
1/Birke GmbH
:70:Invoice 7
-}"""
_PACS008 = """\
<Document xmlns="urn:iso:std:iso:20022:tech:xsd:pacs.008.001.08"><FIToFICstmrCdtTrf>
<GrpHdr><MsgId>M1</MsgId><NbOfTxs>1</NbOfTxs><IntrBkSttlmDt>2024-01-31</IntrBkSttlmDt></GrpHdr>
<CdtTrfTxInf><PmtId><TxId>T1</TxId></PmtId><IntrBkSttlmAmt Ccy="USD">1250.50</IntrBkSttlmAmt>
<Dbtr><Nm>Alder Works Ltd</Nm></Dbtr><DbtrAcct><Id><Othr><Id>12345</Id></Othr></Id></DbtrAcct>
<Cdtr><Nm>Birke GmbH</Nm></Cdtr><CdtrAgt><FinInstnId><BICFI>BANKDEFF</BICFI></FinInstnId></CdtrAgt>
</CdtTrfTxInf></FIToFICstmrCdtTrf></Document>"""
_REPLY = """\
From: =?utf-8?q?J=C3=B6rg?= <u1@example.com>
Date: Wed, 28 Feb 2024 09:00:00 +0100
In-Reply-To: <1@example.org>
Subject: Re: 12.50 is overdue
Content-Type: text/html; charset=utf-8
Content-Transfer-Encoding: quoted-printable

<p>We paid 12.50 =E2=82=AC.</p>"""

_CASH = {
    "data/inbox/cash/transactions/x.csv": """\
Ledger of 2024
unique_id;post_date;amount;currency;gl_account;description;status;void_date
x1;31/01/2024;"1.250,50";USD;4000;Refund;;
x2;13 Feb 2024;(99,99);;4001;"Two
lines";void;2024-02-20
Total;;1.150,51""",
    "data/inbox/cash/gl_distributions/x.csv": "transaction_id,gl_account,debit,credit\nt1,4000,,3.50\nt1,4001,2.25,",
    **{f"data/inbox/cash/bank_statements/{name}.txt": text for name, text in FORMATS.items()},
    "rules/settings.yaml": "timezone: Europe/Paris\nread_timeout_seconds: 60\nmemory_limit: 1GB\nthreads: 2",
    "rules/feeds.yaml": "cash/transactions:\n  columns: {post_date: [post_date, Day]}\n  constants: {currency: USD}",
    "rules/cash/settings.yaml": """\
calendar: GB-ENG
fiscal_year_start: 7
opening_balance: {date: 2024-01-01, amount: 1000.50}
prefilters:
  - {name: Sweeps, gl_accounts: [1020]}
forecast:
  payroll: {weekday: wednesday, every_weeks: 2}""",
    "rules/cash/parameters.csv": "parameter,section,forecast\nSales,operating,auto\nFees,financing,schedule",
    "rules/cash/rules.csv": """\
rule_id,type,gl_account,gl_to,pattern,parameter,valid_from
r1,GL_RANGE,4000,4999,,Sales,2023-01-01
r2,DESCRIPTION,,,re:^bank (fee|charge),Fees,""",
    "rules/cash/overrides.csv": "override_id,unique_id,gl_account,parameter,reason\no1,t1,,Fees,Miscoded",
    "rules/cash/rates.csv": "date,currency,rate\n2024-01-01,EUR,1.105",
    "rules/cash/schedules.csv": "schedule_id,parameter,amount,first_date,every_months\ns1,Fees,-410,2024-06-01,6",
}
_COLLECTIONS = {
    "data/inbox/billing/bills/cdc/x.csv": """\
op,seq,updated_at,bill_id,bill_unit_id,due_date,amount_due,disputed,currency
U,1,2024-03-20T10:00:00+01:00,B1,U1,2024-02-20,12.50,2,USD
D,2,2024-03-20 11:00,B2,,,,,""",
    "data/inbox/billing/bills/cdc/debezium.jsonl": json.dumps(_DEBEZIUM),
    "data/inbox/billing/bills/cdc/goldengate.jsonl": json.dumps(_GOLDENGATE),
    "data/inbox/billing/payments/snapshot/x.csv": "payment_id,bill_unit_id,amount,payment_date\nP1,U1,5.25,2024-02-27",
    "data/inbox/billing/receipts/x.csv": """\
receipt_id,receipt_date,amount,payer,payer_account,reference,currency
R1,2024-02-27,12.50,Alder Ltd,DE02 1203,Invoice B1 of 20.01.2024,USD
R2,2024-02-28,-12.50,Alder Ltd,,Returned,USD""",
    "data/inbox/billing/remittances/x.csv": "receipt_id,reference,amount,memo\nR1,B1,14.00,Paid\nR1,B2,-1.50,Credit",
    "data/inbox/billing/replies/reply.eml": _REPLY,
    "data/inbox/billing/replies/bounce.eml": status("failed"),
    "rules/collections/profiles.csv": "profile,currency,entry_amount,entry_days,exit_amount\nall,USD,25.50,5,0",
    "rules/collections/steps.csv": "profile,step,day,action,template\nall,1,0,email,own\nall,2,30,suspend,",
    "rules/collections/templates/own.txt": 'Subject: {{ amount if days_overdue > 1 }}\n\n{% include "_bills" %}',
    "rules/collections/settings.yaml": """\
notice_days: 3
mail: {sender: Example <ar@example.com>, attempts: 8}
guards: {hours: 08:00-18:00, days: [monday], notices_per_week: 3}
handoffs: {approval_above: 1000}""",
}
_COUNTERPARTIES = {
    "data/inbox/counterparties/kyc/x.csv": """\
record_id,legal_name,jurisdiction,incorporation_date,ein,vat,phone,email,updated_at
1,Alder Works Ltd,United Kingdom,2001-02-03,12-3456789,GB123456782,+44 20 7946 0000,a@example.com,2024-02-01""",
    "data/inbox/counterparties/core/people/x.csv": """\
record_id,name,owner_record_id,role,ownership_percent,start_date
0,,1,owner,51%,2020-01-01
1,A Person,,owner,12.5,2020-01-01""",
    "data/inbox/counterparties/core/transactions/mt103.txt": _MT103,
    "data/inbox/counterparties/core/transactions/pacs008.xml": _PACS008,
    "rules/counterparties/resolution.yaml": "identifiers: [lei, vat]\nthresholds: {merge: 0.85, review: 0.70}",
    "rules/counterparties/settings.yaml": "home_country: US\nsurvivorship: {address: longest}\nkyc_months: {low: 36}",
    "rules/counterparties/legal_forms.csv": "written,family,position\nehf,limited,end",
    "rules/counterparties/words.csv": "written,kind,means\nintnl,spelling,international\ndo not use,placeholder,",
    "rules/counterparties/values.csv": "field,written,means,source\nrisk_rating,3,high,core",
}
_CONNECTORS = {
    "rules/connectors.yaml": """\
erp:
  feed: cash/transactions
  schedule: every 15 minutes
  expect: weekdays at 08:00
  sql: {url: "postgresql://a@127.0.0.1:1/b", table: t, key: k, watermark: w, lookback: 2 hours, sweep: "0 6 1 * *"}
api:
  feed: counterparties/kyc
  rest: {url: "http://127.0.0.1:1/v1", rate_limit: 5 per second, paging: {style: page, first: 0}}""",
}
SPECIMENS = {"cash": _CASH, "collections": _COLLECTIONS, "counterparties": _COUNTERPARTIES, "connectors": _CONNECTORS}
