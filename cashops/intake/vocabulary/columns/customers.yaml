# What other systems call the columns of a list of customers, their contacts or their payments, written as in cash.yaml.

account_id: &customer >-
  customer id, customer number, customer no, customer code, customer ref, client id, client number, client no,
  client code, account number, account no, account ref, Kundennummer, Kunden-Nr, Debitorennummer, code client, n° client,
  código cliente, código de cliente, klantnummer, debiteurnummer, codice cliente, customer, client
bill_unit_id: *customer
contact_id: contact number, contact no
name: >-
  name, contact name, contact, customer name, client name, company name, company, full name, display name, Ansprechpartner,
  Kundenname, Firma, nom, nom du client, raison sociale, nombre, razón social, naam, klantnaam, nome, ragione sociale
email: >-
  e-mail, e-mail address, billing e-mail, main e-mail, contact e-mail, E-Mail-Adresse, courriel, adresse e-mail, correo,
  correo electrónico, e-mailadres, posta elettronica
phone: phone number, phone numbers, telephone, tel, main phone, mobile, Telefon, téléphone, teléfono, telefoon
address: billing address, postal address, Adresse, Anschrift, dirección, adres, indirizzo
payment_id: payment number, payment no, Zahlungsnummer, n° règlement, n° de pago, betalingsnummer, numero pagamento
payment_date: date paid, paid on, date, Zahlungsdatum, date de règlement, fecha de pago, betaaldatum, data pagamento
amount: amount paid, payment amount, Betrag, montant, importe, bedrag, importo
unapplied_amount: unapplied, unallocated, unallocated amount
