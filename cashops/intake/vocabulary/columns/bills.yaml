# What other systems call the columns of a list of open invoices, written as in cash.yaml.

bill_id: >-
  invoice id, invoice number, invoice no, invoice nr, invoice num, invoice, inv no, bill number, bill no,
  document number, document no, doc no, DocumentNo, transaction number, num, number, Rechnungsnummer, Rechnungs-Nr,
  Rechnung, Belegnummer, Beleg-Nr, Belegfeld 1, n° facture, n° de facture, numéro de facture, facture, n° pièce,
  n° de pièce, pièce, número de factura, n° factura, n° de factura, factura, factuurnummer, factuurnr, factuur,
  numero fattura, n. fattura, fattura, numero documento, n. documento, n° documento, n. doc, num. doc, nr. doc,
  transaction, document, documento, numéro, nummer, ref, reference, referencia, onze ref, no, id
# Beside an id that the customer never sees.
bill_number: invoice number, invoice no
bill_unit_id: >-
  customer id, customer number, customer no, customer code, customer ref, customer reference number, client id,
  client number, client no, client code, bill-to customer no, contact id, Kundennummer, Kunden-Nr, Debitorennummer,
  Debitor-Nr, code client, n° client, code tiers, compte tiers, compte auxiliaire, código cliente, código de cliente,
  cód. cliente, debiteurnummer, debiteurnr, klantnummer, klantnr, relatienummer, relatiecode, codice cliente
# The customer's own account, or else the receivables account that all share.
account: >-
  account number, account no, A/C, account ref, contact account number, account, Konto, Kontonummer,
  compte, n° compte, cuenta, subcuenta, código, codice, conto
customer_name: >-
  customer name, customer full name, customer display name, customer, customer job, customer project, client name,
  client, bill-to name, debtor name, debtor, partner, Kundenname, Kunde, Debitor, nom du client, nom client, tiers,
  nombre del cliente, nombre cliente, cliente, klantnaam, klant, debiteurnaam, naam debiteur, debiteur, relatienaam,
  relatie
# The customer's company, or else our own.
company: >-
  company name, company, organisation, organization, business name, Firma, Firmenname, raison sociale, société,
  razón social, empresa, bedrijfsnaam, bedrijf, ragione sociale, denominazione, azienda
issued_by: issuing entity, legal entity, billing entity, subsidiary
# The customer if nothing above is, and otherwise a person who works there.
contact_name: >-
  name, name 1, account name, contact name, contact, Beschriftung, Kontobezeichnung, nom, intitulé, nombre, naam, nome
email: >-
  email, email address, customer email, contact email, primary contact emailid, E-Mail-Adresse, courriel, correo,
  correo electrónico, e-mailadres
due_date: >-
  due date, due, date due, due on, payment due, net due date, net due dt, due date receive by, Fälligkeit,
  Fälligkeitsdatum, Nettofälligkeit, fällig am, fällig, échéance, date d'échéance, date échéance, vencimiento,
  fecha de vencimiento, fecha vencimiento, f. vencimiento, fecha vto, vervaldatum, scadenza, data scadenza,
  data di scadenza
amount_due: >-
  open balance, balance due, invoice amount due, amount remaining, remaining amount, remaining amt, open amount,
  amount outstanding, outstanding, outstanding amount, outstanding balance, o/s amt, remaining, remaining balance,
  unpaid amount, amount unpaid, amount due, due amount, total due, offener Betrag, offen, OP-Betrag, Restbetrag,
  reste à payer, reste à régler, reste dû, restant dû, solde dû, montant dû, importe pendiente, saldo pendiente,
  pendiente, pendiente de cobro, openstaand, openstaand bedrag, openstaand saldo, te ontvangen, da incassare, residuo,
  importo residuo, due, balance, solde, saldo, *amount due*
# Names of the above that some products give to what was asked for, whatever has been paid since.
amount_asked: amount due, due amount, total due, montant dû
# Names that may be of what has fallen due, beside what has not.
fallen_due: due, amount due, due amount, fällig
bill_date: >-
  invoice date, issue date, document date, doc date, transaction date, date, posting date, Rechnungsdatum, Belegdatum,
  Datum, date de facture, date facture, fecha de factura, fecha factura, fecha, factuurdatum, data fattura,
  data documento, data doc, data
total: >-
  invoice total, total, original amount, invoice amount, total amount, gross amount, gross, amount including VAT,
  amount, amount in doc. curr., amount in document currency, amount in local currency, amount in local cur.,
  amt in loc. cur., Rechnungsbetrag, Bruttobetrag, Betrag, Betrag in Hauswährung, Umsatz, montant TTC, total TTC,
  montant, importe total, total factura, importe, factuurbedrag, bedrag, totaal, totale documento, importo, totale
currency: >-
  currency, currency code, document currency, ccy, curr, Währung, Waehrung, WKZ, devise, moneda, divisa, valuta
local_currency: local currency, LCurr, Hauswährung
status: status, invoice status, state, statut, état, estado, stato

# The rest prove or shape a reading, and are not kept.
document_type: >-
  transaction type, type, document type, doc type, Belegart, Art, type de pièce, tipo, soort, tipo documento,
  tipo de documento, tipo doc
line_amount: >-
  line amount, line total, item amount, item total, Positionsbetrag, montant ligne, importe línea, regelbedrag,
  importo riga
amount_paid: >-
  amount paid, paid amount, invoice amount paid, total paid, paid to date, paid, payments, amount received,
  received, bezahlt, gezahlt, bezahlter Betrag, Zahlbetrag, montant payé, montant réglé, déjà réglé, réglé, payé,
  encaissé, importe cobrado, importe pagado, cobrado, pagado, betaald, betaald bedrag, ontvangen, importo pagato,
  importo incassato, pagato, incassato
amount_credited: amount credited, credited, credits, credits applied, invoice amount credited
payment_status: >-
  payment status, payment state, paid status, Zahlungsstatus, Zahlstatus, statut de paiement, statut du paiement,
  état du paiement, estado de pago, estado del pago, estado de cobro, betaalstatus, betalingsstatus, stato pagamento,
  stato del pagamento
# A yes or no, a status, a date or an amount.
paid: >-
  is paid, paid, fully paid, paid in full, settled, cleared, bezahlt, ausgeglichen, payé, payée, réglé, réglée, pagado,
  pagada, cobrado, cobrada, betaald, voldaan, pagato, pagata, saldato, incassato
paid_on: date paid, paid date, paid on, paid at, fully paid on, fully paid on date, bezahlt am, payé le, betaald op
# The day on which a bill was paid, or else on which it is to be.
payment_date: >-
  payment date, Zahldatum, date de paiement, date de règlement, fecha de pago, fecha de cobro, betaaldatum,
  data pagamento, data incasso
# Filled only once an item is settled.
cleared_by: >-
  clearing document, clrng doc, clearing date, Ausgleichsbeleg, Ausgleichsdatum, lettrage, code lettrage, lettre
is_disputed: disputed, in dispute, on query, litige
debit_credit: >-
  S/H Saldo, S/H, Soll/Haben, Soll/Haben-Kennzeichen, S/H-Kennzeichen, D/C, Dr/Cr, debit/credit, debit/credit ind,
  debit/credit indicator, sens, D/H, D/A
debit: debit, debits, debit amount, charges, Soll, Betrag Soll, Umsatz Soll, débit, debe, debet, dare
credit: credit, credits, credit amount, payments, Haben, Betrag Haben, Umsatz Haben, crédit, haber, avere
# What is open, and what was billed, in the bill's own currency, beside the same in ours.
foreign_due: >-
  foreign open balance, foreign balance, foreign amount due, amount remaining foreign currency,
  amount due foreign currency, open balance foreign currency, outstanding foreign, balance FCY, FCY balance,
  balance due FCY, solde en devise, solde devise, offener Betrag Fremdwährung
foreign_total: foreign amount, amount foreign currency, amount FCY, FCY amount, montant en devise, montant devise
