# Open-invoice reports, made after the layouts of many products. Each has what its customers truly owe, in USD unless
# it says otherwise; and the questions that it has to ask, with their true answers; or words of its refusal.
# `bills` counts those with an amount, and `needs_feed` marks one that is not told from cash by its looks.

# Whose a bill is
a contact is a person at the company:
  owed: {Alder Ltd: 100, Birch Ltd: 200, Cy Moss: 5}
  file: |
    Invoice,Contact,Company,Due date,Amount due
    1,Sam Lee,Alder Ltd,2024-02-14,100.00
    2,Sam Lee,Birch Ltd,2024-02-14,200.00
    3,Cy Moss,,2024-02-14,5.00
one company throughout may be our own:
  asks: {columns.bill_unit_id: Contact}
  owed: {Alder Ltd: 100, Birch Ltd: 200}
  file: |
    Number,Contact,Company,Due date,Amount due
    1,Alder Ltd,Our Own Ltd,2024-02-14,100.00
    2,Birch Ltd,Our Own Ltd,2024-02-14,200.00
a customer's name is a person at two companies:
  asks: {columns.bill_unit_id: Company Name}
  owed: {Alder Ltd: 100, Birch Ltd: 200}
  file: |
    Number,Customer Name,Company Name,Due date,Amount due
    1,Sam Lee,Alder Ltd,2024-02-14,100.00
    2,Sam Lee,Birch Ltd,2024-02-14,200.00
an account that all share is the receivables account:
  owed: {Alder: 100, Birch: 200, Cedar: 5}
  file: |
    Invoice,Account Number,Customer,Due date,Balance
    1,1200,Alder,2024-02-14,100.00
    2,1200,Birch,2024-02-14,200.00
    3,1210,Cedar,2024-02-14,5.00
an account under headings is not the customer:
  owed: {Alder: 100, Birch: 200}
  file: |
    ,Invoice,Account Number,Contact,Due date,Balance
    Alder
    ,1,1200,Sam Lee,2024-02-14,100.00
    Birch
    ,2,1210,Sam Lee,2024-02-14,200.00
accounts tell apart two customers of one name:
  asks: {columns.bill_unit_id: Account Number}
  owed: {A1: 100, A2: 200}
  file: |
    Invoice,Account Number,Customer,Due date,Balance
    1,A1,City Dental,2024-02-14,100.00
    2,A2,City Dental,2024-02-14,200.00
one number for sundry customers:
  asks: {columns.bill_unit_id: Customer name}
  owed: {Alder: 100, Birch: 200}
  file: |
    Invoice,Customer no,Customer name,Due date,Balance
    1,9999,Alder,2024-02-14,100.00
    2,9999,Birch,2024-02-14,200.00
a customer is named on its first row only:
  owed: {Alder: 130, Birch: 205}
  file: |
    Customer,Invoice,Due date,Balance
    Alder,1,2024-02-14,100.00
    ,2,2024-02-15,30.00
    Birch,3,2024-02-14,200.00
    ,4,2024-02-14,5.00
a blank among customers who are named on every row:
  refused: It is blank
  file: |
    Customer,Invoice,Due date,Balance
    Alder,1,2024-02-14,100.00
    Alder,2,2024-02-15,30.00
    ,4,2024-02-14,5.00
a blank in a list that is not grouped by customer:
  refused: It is blank
  file: |
    Invoice,Customer,Due date,Balance
    1,Alder,2024-02-14,100.00
    4,,2024-02-14,5.00
nested headings that may be regions:
  asks: {customer_heading: inner}
  owed: {Alder: 100, Birch: 200}
  file: |
    ,,Invoice,Due date,Balance
    North
    ,Alder
    ,,1,2024-02-14,100.00
    ,Birch
    ,,2,2024-02-14,200.00
customers' headings under ages, with odd names:
  owed: {Happy Days: 100, "#1 Plumbing": 200, Current Electric: 5}
  file: |
    ,Invoice,Due date,Balance
    1 - 30 days past due
    Happy Days
    ,1,2024-02-14,100.00
    Total for Happy Days,,,100.00
    #1 Plumbing
    ,2,2024-02-14,200.00
    Total for #1 Plumbing,,,200.00
    Current Electric
    ,3,2024-02-14,5.00
    Total for Current Electric,,,5.00
    Total for 1 - 30 days past due,,,305.00
two customers have one number:
  owed: {Alder: 100, Birch: 205}
  file: |
    Invoice,Customer,Due date,Balance
    1,Alder,2024-02-14,100.00
    1,Birch,2024-02-14,200.00
    2,Birch,2024-02-14,5.00

# What has been paid
a payment status beside a status:
  owed: {Birch: 200}
  file: |
    Number,Partner,Due date,Amount due,Status,Payment Status
    1,Alder,2024-02-14,100.00,Posted,Paid
    2,Birch,2024-02-14,200.00,Posted,Not Paid
    3,Cedar,2024-02-14,5.00,Draft,Not Paid
    4,Dale,2024-02-14,7.00,Posted,In Payment
a payment status that is not known:
  refused: Is such an invoice owed
  file: |
    Number,Customer,Due date,Amount due,Status,Payment Status
    1,Alder,2024-02-14,100.00,Posted,Pending
paid is a yes or no:
  asks: {columns.amount_due: Amount}
  owed: {Birch: 205}
  file: |
    Invoice,Customer,Due date,Amount,Paid?
    1,Alder,2024-02-14,100.00,Yes
    2,Birch,2024-02-14,200.00,No
    3,Birch,2024-02-14,5.00,
paid is a one or a nought, beside our own columns:
  owed: {V: 200}
  file: |
    bill_id,bill_unit_id,due_date,amount_due,paid
    1,U,2024-02-14,100.00,1
    2,V,2024-02-14,200.00,0
paid is a date:
  asks: {columns.amount_due: Amount}
  owed: {Birch: 200}
  file: |
    Invoice,Customer,Due date,Amount,Paid
    1,Alder,2024-02-14,100.00,2024-02-20
    2,Birch,2024-02-14,200.00,
a payment status is a code, and the day of payment is the one expected:
  needs_feed: true
  asks: {columns.amount_due: Amount}
  owed: {Alder: 100, Birch: 200}
  file: |
    Invoice,Customer,Due date,Amount,Payment status,Payment date
    1,Alder,2024-02-14,100.00,1,2024-03-20
    2,Birch,2024-02-14,200.00,0,2024-03-21
a total of which an unknown part is paid:
  asks: {columns.amount_due: Amount}
  refused: no column says how much
  file: |
    Invoice,Customer,Due date,Amount,Status
    1,Alder,2024-02-14,100.00,Partially paid
a total, and what was paid and credited:
  owed: {Birch: 140, Cedar: 5, Dale: -3}
  file: |
    Invoice,Customer,Due date,Total,Amount Paid,Credited
    1,Alder,2024-02-14,100.00,100.00,
    2,Birch,2024-02-14,200.00,50.00,10.00
    3,Cedar,2024-02-14,5.00,,
    4,Dale,2024-02-14,7.00,10.00,
    Total,,,312.00,160.00,10.00
an amount due that is net of what was paid:
  owed: {Birch: 100}
  file: |
    Invoice,Customer,Due date,Amount Paid,Amount Due
    1,Alder,2024-02-14,100.00,0.00
    2,Birch,2024-02-14,100.00,100.00
an amount due that may be before or after what was paid:
  asks: {columns.total: Amount Due}
  owed: {Birch: 150}
  file: |
    Invoice,Customer,Due date,Amount Due,Amount Paid
    1,Alder,2024-02-14,100.00,100.00
    2,Birch,2024-02-14,200.00,50.00
everyone has paid:
  needs_feed: true
  owed: {}
  file: |
    Invoice,Customer,Due date,Open balance
everyone has paid, in a report with headings:
  needs_feed: true
  owed: {}
  file: |
    ,Date,Num,Due date,Open balance
    TOTAL,,,,0.00

# Credits
credits with long names and no minus:
  owed: {Alder: 75}
  file: |
    Type,No,Customer,Date,Due date,Balance
    Sales Invoice,1,Alder,2024-01-15,2024-02-14,100.00
    Customer Payment,7,Alder,2024-01-20,,20.00
    Sales Credit Memo,8,Alder,2024-01-20,,10.00
    Late Payment Fee,9,Alder,2024-01-20,2024-02-14,5.00
    Estimate,10,Alder,2024-01-20,,900.00
credits with and without a minus:
  asks: {codes.document_type.Payment: credit}
  owed: {Alder: 70}
  file: |
    Type,No,Customer,Date,Due date,Balance
    Invoice,1,Alder,2024-01-15,2024-02-14,100.00
    Payment,7,Alder,2024-01-20,2024-01-20,20.00
    Credit Memo,8,Alder,2024-01-20,,-10.00
a total shows that a payment with no minus has bounced:
  owed: {Alder: 110}
  file: |
    Type,No,Customer,Date,Due date,Balance
    Invoice,1,Alder,2024-01-15,2024-02-14,100.00
    Payment,7,Alder,2024-01-20,2024-01-20,20.00
    Credit Memo,8,Alder,2024-01-20,,-10.00
    Total,,,,,110.00
an unknown type where nothing has a minus:
  asks: {codes.document_type.Lodgement: credit}
  owed: {Alder: 80}
  file: |
    Type,No,Customer,Date,Due date,Balance
    Invoice,1,Alder,2024-01-15,2024-02-14,100.00
    Lodgement,7,Alder,2024-01-20,2024-01-20,20.00
a credit is marked CR:
  owed: {Alder: 80}
  file: |
    No,Customer,Due date,Balance
    1,Alder,2024-02-14,100.00 DR
    7,Alder,2024-02-14,20.00 CR
    8,Alder,2024-02-14, -
a credit has an invoice's number, and no type:
  owed: {Alder: 80, Birch: -5}
  file: |
    No,Customer,Date,Due date,Balance
    1,Alder,2024-01-15,2024-02-14,100.00
    1,Alder,2024-01-20,,-20.00
    1,Birch,2024-01-20,,-5.00

# Statements of account
a running balance:
  owed: {Alder: 250, Birch: 70}
  bills: 4
  file: |
    Date,Type,No,Customer,Due date,Amount,Balance
    2024-01-05,Invoice,1,Alder,2024-02-04,100.00,100.00
    2024-01-06,Invoice,2,Alder,2024-02-05,300.00,400.00
    2024-01-20,Payment,,Alder,,100.00,300.00
    2024-01-21,Payment,,Alder,,50.00,250.00
    2024-01-07,Invoice,3,Birch,2024-02-06,30.00,30.00
    2024-01-08,Invoice,4,Birch,2024-02-07,40.00,70.00
a running balance, newest first, in French:
  owed: {Aulne: 300 EUR}
  bills: 1
  file: |
    Date;Pièce;Client;Échéance;Débit (€);Crédit (€);Solde (€)
    25/01/2024;F3;Aulne;24/02/2024;300,00;;300,00
    20/01/2024;R1;Aulne;;;150,00;0,00
    16/01/2024;F2;Aulne;15/02/2024;50,00;;150,00
    15/01/2024;F1;Aulne;14/02/2024;100,00;;100,00
a running balance that was brought forward:
  refused: brought forward
  file: |
    Date,No,Customer,Due date,Amount,Balance
    2024-01-05,1,Alder,2024-02-04,100.00,600.00
    2024-01-06,2,Alder,2024-02-05,300.00,900.00
balances of equal invoices do not run:
  owed: {Alder: 140}
  file: |
    No,Customer,Due date,Amount,Balance
    1,Alder,2024-02-04,100.00,0.00
    2,Alder,2024-02-05,100.00,100.00
    3,Alder,2024-02-05,100.00,0.00
    4,Alder,2024-02-05,100.00,40.00

# Currencies
the currency is in the header:
  owed: {Alder: 100 GBP}
  file: |
    Invoice,Customer,Due date,Amount due (GBP)
    1,Alder,2024-02-14,100.00
the currency is in the title:
  owed: {Alder: 100 CAD}
  file: |
    Open invoices
    Amounts in CAD
    Invoice,Customer,Due date,Balance
    1,Alder,2024-02-14,100.00
the currency is a symbol, beside our own columns:
  owed: {U: 100 EUR, V: 7 GBP, W: 5}
  file: |
    bill_id,bill_unit_id,due_date,amount_due
    1,U,2024-02-14,€100.00
    2,V,2024-02-14,£7.00
    3,W,2024-02-14,$5.00
only the total has a symbol:
  owed: {Alder: 100 GBP}
  file: |
    Invoice,Customer,Due date,Balance
    1,Alder,2024-02-14,100.00
    TOTAL,,,£100.00
the amount is in ours, whatever the bill's currency is:
  owed: {Alder: 108}
  file: |
    Invoice,Customer,Due date,Currency,Balance (USD)
    1,Alder,2024-02-14,EUR,108.00
the books may be kept in another currency than ours:
  asks: {currency: EUR}
  owed: {Alder: 100 EUR}
  file: |
    Invoice,Customer,Due date,Currency,Balance (LCY)
    1,Alder,2024-02-14,EUR,100.00

# Ages
due beside not due:
  owed: {Alder: 100, Birch: 200}
  file: |
    Invoice,Customer,Due date,Not Due,Due,Balance
    1,Alder,2024-02-14,0.00,100.00,100.00
    2,Birch,2024-04-14,200.00,0.00,200.00
amount due beside not due, and no total:
  owed: {Alder: 100, Birch: 200}
  file: |
    Invoice,Customer,Due date,Not Due,Amount Due
    1,Alder,2024-02-14,,100.00
    2,Birch,2024-04-14,200.00,
ages with no total, beside the original amount:
  owed: {Alder: 60, Birch: 200}
  file: |
    Invoice,Customer,Due date,Days overdue,Amount,Current,1-30,31-60,61-90,90+
    1,Alder,2024-02-14,19,100.00,-,60.00,-,-,-
    2,Birch,2024-04-14,0,200.00,200.00,,,,
    Total,,,,300.00,200.00,60.00,-,-,-

# Products
QuickBooks Desktop, with jobs:
  owed: {Alder Foods: 135, Birch Ltd: 200}
  file: |
    ,,,Type,Date,Num,P. O. #,Terms,Due Date,Aging,Open Balance
    ,Alder Foods,,,,,,,,,
    ,,Phase 1,,,,,,,,
    ,,,Invoice,01/15/2024,31,,Net 30,02/14/2024,19,100.00
    ,,Total Phase 1,,,,,,,,100.00
    ,,Alder Foods - Other,,,,,,,,
    ,,,Invoice,01/16/2024,32,,Net 30,02/15/2024,18,30.00
    ,,,Stmt Charge,01/16/2024,,,,02/15/2024,18,5.00
    ,,Total Alder Foods - Other,,,,,,,,35.00
    ,Total Alder Foods,,,,,,,,,135.00
    ,Birch Ltd,,,,,,,,,
    ,,Phase 1,,,,,,,,
    ,,,Invoice,01/15/2024,33,,Net 30,02/14/2024,19,200.00
    ,,Total Phase 1,,,,,,,,200.00
    ,Total Birch Ltd,,,,,,,,,200.00
    TOTAL,,,,,,,,,,335.00
QuickBooks Online, with sub-customers:
  owed: {Alder Foods: 135, Birch Ltd: 200}
  file: |
    Our Own LLC
    Customer Balance Detail
    All Dates

    ,Date,Transaction Type,Num,Due Date,Amount,Open Balance,Balance
    Alder Foods,,,,,,,
    ,01/16/2024,Invoice,32,02/15/2024,50.00,35.00,35.00
    Total for Alder Foods,,,,,$50.00,$35.00,
    Phase 1,,,,,,,
    ,01/15/2024,Invoice,31,02/14/2024,100.00,100.00,100.00
    Total for Phase 1,,,,,$100.00,$100.00,
    Total for Alder Foods with sub-customers,,,,,$150.00,$135.00,
    Birch Ltd,,,,,,,
    Phase 1,,,,,,,
    ,01/15/2024,Invoice,33,02/14/2024,200.00,200.00,200.00
    Total for Phase 1,,,,,$200.00,$200.00,
    Total for Birch Ltd,,,,,$200.00,$200.00,
    TOTAL,,,,,$350.00,$335.00,

    "Monday, Mar 04, 2024 10:12:00 AM GMT-8"
QuickBooks Online, in several currencies:
  owed: {Alder: 100 EUR, Birch: 200}
  file: |
    Date,Transaction Type,Num,Customer,Due Date,Amount,Open Balance,Currency,Exchange Rate,Foreign Amount,Foreign Open Balance
    01/15/2024,Invoice,31,Alder,02/14/2024,216.00,108.00,EUR,1.08,200.00,100.00
    01/15/2024,Invoice,32,Birch,02/14/2024,200.00,200.00,USD,1.00,200.00,200.00
    TOTAL,,,,,$416.00,$308.00,,,,
Xero's aged receivables:
  owed: {Alder: 80, Birch: 200}
  file: |
    Aged Receivables Detail
    Our Own Ltd
    As at 4 March 2024
    Ageing by due date

    Invoice Date,Due Date,Invoice Number,Invoice Reference,Current,< 1 Month,1 Month,2 Months,3 Months,Older,Total

    Alder
    15 Jan 2024,14 Feb 2024,INV-1,,0.00,100.00,0.00,0.00,0.00,0.00,100.00
    20 Feb 2024,,CN-2,,0.00,(20.00),0.00,0.00,0.00,0.00,(20.00)
    Total Alder,,,,0.00,80.00,0.00,0.00,0.00,0.00,80.00

    Birch
    15 Feb 2024,14 Apr 2024,INV-3,PO 7,200.00,0.00,0.00,0.00,0.00,0.00,200.00
    Total Birch,,,,200.00,0.00,0.00,0.00,0.00,0.00,200.00

    Total,,,,200.00,80.00,0.00,0.00,0.00,0.00,280.00

    Percentage of total,,,,71.43%,28.57%,0.00%,0.00%,0.00%,0.00%,100.00%
Xero's receivable invoices:
  owed: {Alder: 40}
  file: |
    Receivable Invoice Summary
    Our Own Ltd

    Invoice Number,Contact,Invoice Date,Due Date,Expected Date,Reference,Gross,Payments/Credits,Balance,Source,Status,Invoice Sent
    INV-1,Alder,15 Jan 2024,14 Feb 2024,,,100.00,50.00,50.00,Receivable Invoice,Approved,Sent
    CN-1,Alder,16 Jan 2024,,,,(10.00),0.00,(10.00),Receivable Credit Note,Approved,Sent
    INV-2,Birch,15 Jan 2024,14 Feb 2024,,,200.00,200.00,0.00,Receivable Invoice,Paid,Sent
    Total,,,,,,290.00,250.00,40.00,,,
Stripe:
  owed: {cus_Qa: 150, cus_Qb: 70 EUR}
  file: |
    id,Amount Due,Billing,Closed,Currency,Customer,Date (UTC),Due Date (UTC),Ending Balance,Number,Paid,Paid At (UTC),Starting Balance,Subtotal,Total,Customer Email,Customer Name,Amount Paid,Status
    in_1,100.00,send_invoice,true,usd,cus_Qa,2024-01-15 10:00,2024-02-14 10:00,0.00,A-1,true,2024-02-01 09:00,0.00,100.00,100.00,a@example.com,Sam Lee,100.00,paid
    in_2,200.00,send_invoice,false,usd,cus_Qa,2024-01-15 10:00,2024-02-14 10:00,0.00,A-2,false,,0.00,200.00,200.00,a@example.com,Sam Lee,50.00,open
    in_3,70.00,send_invoice,false,eur,cus_Qb,2024-01-15 10:00,2024-02-14 10:00,0.00,B-1,false,,-10.00,80.00,80.00,b@example.com,Sam Lee,0.00,open
    in_4,9.00,charge_automatically,true,usd,cus_Qc,2024-01-15 10:00,,0.00,C-1,true,2024-01-15 11:00,0.00,9.00,9.00,c@example.com,Cedar,9.00,paid
Sage 50's outstanding sales:
  needs_feed: true
  owed: {ALD01: 80 GBP, BIR01: 200 GBP}
  file: |
    Date: 04/03/2024,,Our Own Ltd
    Aged Debtors Analysis (Detailed)

    No,Type,Date,Due Date,Ref,Details,Balance,Future,Current,Period 1,Period 2,Older
    A/C:,ALD01,Name:,Alder Ltd,Contact:,Sam Lee,Tel:,0100 000
    11,SI,15/01/2024,14/02/2024,31,Shelves,100.00,0.00,0.00,100.00,0.00,0.00
    14,SA,20/01/2024,,,Payment on Account,-20.00,0.00,0.00,-20.00,0.00,0.00
    ,,,,,Totals:,£80.00,0.00,0.00,80.00,0.00,0.00
    Turnover:,100.00
    Credit Limit £,500.00
    A/C:,BIR01,Name:,Birch Ltd,Contact:,Sam Lee,Tel:,
    12,SI,15/01/2024,14/02/2024,32,Desks,200.00,0.00,0.00,200.00,0.00,0.00
    ,,,,,Totals:,£200.00,0.00,0.00,200.00,0.00,0.00
    ,,,,,Grand Totals:,£280.00,0.00,0.00,280.00,0.00,0.00
Sage's list of transactions:
  owed: {ALD01: 70, BIR01: 200}
  file: |
    No,Type,Account,Name,Date,Ref,Due On,Amount,Paid,Outstanding,Disputed
    11,SI,ALD01,Alder Ltd,15/01/2024,31,14/02/2024,120.00,20.00,100.00,No
    12,SC,ALD01,Alder Ltd,16/01/2024,31,,30.00,0.00,30.00,No
    13,SI,BIR01,Birch Ltd,15/01/2024,32,14/02/2024,200.00,0.00,200.00,Yes
NetSuite's ageing:
  owed: {C101 Alder: 80, C102 Birch: 200}
  file: |
    Our Own Inc
    A/R Aging Detail
    "As of March 4, 2024"

    Customer:Project,Transaction Type,Date,Document Number,P.O. No.,Due Date,Age,Open Balance
    C101 Alder,,,,,,,
    ,Invoice,1/15/2024,INV31,,2/14/2024,19,$100.00
    ,Payment,1/20/2024,PYMT7,,1/20/2024,44,($20.00)
    Total - C101 Alder,,,,,,,$80.00
    C102 Birch,,,,,,,
    Phase 1,,,,,,,
    ,Journal,1/15/2024,JE3,,2/14/2024,19,$200.00
    Total - Phase 1,,,,,,,$200.00
    Total - C102 Birch,,,,,,,$200.00
    Total,,,,,,,$280.00
NetSuite's search:
  owed: {Alder: 100 EUR, Birch: 200}
  file: |
    Internal ID,Date,Type,Document Number,Name,Account,Status,Due Date/Receive By,Currency,Amount,Amount Remaining,Amount Remaining (Foreign Currency)
    901,1/15/2024,Invoice,INV31,Alder,1100 Accounts Receivable,Open,2/14/2024,Euro,108.00,108.00,100.00
    902,1/15/2024,Invoice,INV32,Birch,1100 Accounts Receivable,Open,2/14/2024,US Dollar,200.00,200.00,200.00
    903,1/15/2024,Invoice,INV33,Cedar,1100 Accounts Receivable,Paid In Full,2/14/2024,US Dollar,5.00,0.00,0.00
SAP's customer line items:
  owed: {"100023": 1080 EUR}
  file: |
    Cleared/open items symbol;Account;Name 1;Document Number;Document Type;Document Date;Net due date;Amount in local currency;Local Currency;Document currency;Clearing Document;Text
    ;100023;Erle GmbH;90000031;RV;15.01.2024;14.02.2024;1.100,00;EUR;USD;;
    ;100023;Erle GmbH;14000007;DZ;20.01.2024;20.01.2024;20,00-;EUR;EUR;;
    ;100023;;;;;;1.080,00;EUR;;;
    ;100024;Birke AG;90000032;RV;15.01.2024;14.02.2024;200,00;EUR;EUR;14000008;
    ;100024;Birke AG;14000008;DZ;25.01.2024;25.01.2024;200,00-;EUR;EUR;14000008;
    ;100024;;;;;;0,00;EUR;;;
    ;;;;;;;1.080,00;EUR;;;
DATEV's open items:
  owed: {"10001": 1080 EUR, "10002": 200 EUR}
  file: |
    Konto;Beschriftung;Rechnungs-Nr.;Datum;Fälligkeit;Betrag Soll;Betrag Haben;Saldo;S/H Saldo;WKZ;Gegenkonto;Buchungstext
    10001;Erle GmbH;31;15.01.2024;14.02.2024;1.100,00;;1.100,00;S;EUR;8400;Regale
    10001;Erle GmbH;31;20.01.2024;;;20,00;20,00;H;EUR;1200;Zahlung
    10002;Birke AG;32;15.01.2024;14.02.2024;200,00;;200,00;S;EUR;8400;Tische
DATEV's open items, with one amount:
  asks: {currency: EUR}
  owed: {"10001": 1080 EUR, "10002": 200 EUR}
  file: |
    Konto;Name;Belegfeld 1;Datum;Fälligkeit;Betrag;S/H
    10001;Erle GmbH;31;15.01.2024;14.02.2024;1.100,00;S
    10001;Erle GmbH;31;20.01.2024;14.02.2024;20,00;H
    10002;Birke AG;32;15.01.2024;14.02.2024;200,00;S
Wave:
  owed: {Alder: 60}
  file: |
    Status,Due,Date,Number,Customer,Total,Amount due
    Overdue,2024-02-14,2024-01-15,31,Alder,$100.00,$60.00
    Paid,2024-02-14,2024-01-15,32,Birch,$200.00,$0.00
    Draft,2024-02-14,2024-01-15,33,Cedar,$5.00,$5.00
Zoho's invoices:
  owed: {"4600001": 60 GBP}
  file: |
    Invoice Date,Invoice ID,Invoice Number,Invoice Status,Customer ID,Customer Name,Due Date,Currency Code,Item Name,Item Total,SubTotal,Total,Balance,Last Payment Date
    2024-01-15,4600091,INV-31,Overdue,4600001,Alder,2024-02-14,GBP,Shelves,70.00,100.00,100.00,60.00,2024-02-01
    2024-01-15,4600091,INV-31,Overdue,4600001,Alder,2024-02-14,GBP,Fitting,30.00,100.00,100.00,60.00,2024-02-01
    2024-01-15,4600092,INV-32,Closed,4600002,Birch,2024-02-14,GBP,Desks,200.00,200.00,200.00,0.00,2024-02-01
Zoho's ageing, with each total above its rows:
  owed: {Alder: 60, Birch: 205}
  file: |
    Date,Due Date,Transaction#,Type,Status,Customer Name,Age,Amount,Balance Due
    1 - 15 Days,,,,,,,$105.00,$65.00
    25 Jan 2024,24 Feb 2024,INV-31,Invoice,Overdue,Alder,9 Days,$100.00,$60.00
    25 Jan 2024,24 Feb 2024,INV-33,Invoice,Overdue,Birch,9 Days,$5.00,$5.00
    16 - 30 Days,,,,,,,$200.00,$200.00
    15 Jan 2024,14 Feb 2024,INV-32,Invoice,Overdue,Birch,19 Days,$200.00,$200.00
    Total,,,,,,,$305.00,$265.00
Business Central's customer entries:
  owed: {C10: 80, C20: 200 EUR}
  file: |
    Posting Date,Document Type,Document No.,Customer No.,Customer Name,Currency Code,Original Amount,Amount,Amount (LCY),Remaining Amt. (LCY),Remaining Amount,Due Date,Open
    1/15/2024,Invoice,103031,C10,Alder,,100.00,100.00,100.00,100.00,100.00,2/14/2024,Yes
    1/20/2024,Payment,G7,C10,Alder,,-50.00,-50.00,-50.00,-20.00,-20.00,1/20/2024,Yes
    1/20/2024,Payment,G7,C20,Birch,EUR,-50.00,-50.00,-54.00,0.00,0.00,1/20/2024,No
    1/15/2024,Invoice,103032,C20,Birch,EUR,250.00,250.00,270.00,216.00,200.00,2/14/2024,Yes
a French ledger of customers:
  owed: {411AUL: 1100 EUR}
  file: |
    Grand livre clients (en euros)
    Compte tiers;Intitulé;Date;N° pièce;Échéance;Lettrage;Débit;Crédit
    411AUL;Aulne SARL;15/01/2024;F31;14/02/2024;;1 100,00;
    411BOU;Bouleau SA;15/01/2024;F32;14/02/2024;AA;200,00;
    411BOU;Bouleau SA;25/01/2024;R8;;AA;;200,00
a French schedule:
  owed: {Aulne SARL: 580 EUR}
  file: |
    N° de facture;Raison sociale;Contact;Date;Date d'échéance;Total TTC;Déjà réglé;Reste à payer
    F31;Aulne SARL;Sam Lee;15/01/2024;14/02/2024;1 100,00 €;500,00 €;600,00 €
    AV2;Aulne SARL;Sam Lee;16/01/2024;;-20,00 €;0,00 €;-20,00 €
a Spanish list:
  owed: {"4300001": 600 EUR, "4300002": 200 EUR}
  file: |
    Cliente;Razón social;Nº Factura;Fecha;Vencimiento;Importe;Cobrado;Divisa;Estado
    4300001;Aliso SL;A/31;15/01/2024;14/02/2024;550,00;500,00;€;Pendiente
    4300001;Aliso SL;A/31;15/01/2024;14/03/2024;550,00;0,00;€;Pendiente
    4300002;Abedul SA;A/32;15/01/2024;14/02/2024;200,00;0,00;€;Vencida
a Dutch list:
  owed: {"1001": 580 EUR, "1002": 200 EUR}
  file: |
    Openstaande posten debiteuren
    Debiteur;Naam;Factuurnr.;Factuurdatum;Vervaldatum;Bedrag;Openstaand;Valuta
    1001;Els BV;31;15-01-2024;14-02-2024;1.100,00;600,00;EUR
    ;;35;16-01-2024;16-01-2024;-20,00;-20,00;EUR
    Totaal Els BV;;;;;1.080,00;580,00;
    1002;Berk NV;32;15-01-2024;14-02-2024;200,00;200,00;EUR
    Totaal Berk NV;;;;;200,00;200,00;
an Italian schedule:
  owed: {Ontano Srl: 1080 EUR}
  file: |
    Scadenzario clienti
    Cliente;Tipo doc.;N. doc.;Data doc.;Data scadenza;Importo €;Residuo €;Pagato
    Ontano Srl;Fattura;31;15/01/2024;14/02/2024;1.100,00;1.100,00;No
    Ontano Srl;Nota di credito;31;16/01/2024;16/01/2024;20,00;20,00;No
    Betulla SpA;Fattura;32;15/01/2024;14/02/2024;200,00;200,00;Sì
