# What other systems call the columns of a list of counterparties, written as in cash.yaml.

record_id: >-
  id, customer id, company id, entity id, vendor id, supplier id, vendor no, supplier no, vendor number, supplier number,
  vendor code, supplier code, LIFNR, KUNNR, Lieferantennummer, Kreditorennummer, Kreditor, Kundennummer,
  code fournisseur, código proveedor
legal_name: >-
  name, company name, entity name, customer name, vendor name, supplier name, company, vendor, supplier, customer, NAME1,
  Firma, Firmenname, raison sociale, razón social
other_names: trading name, trade name, trading as, dba, dba name, former name, previous name, also known as, local name
jurisdiction: country, country code, country of incorporation, LAND1, Land, pays, país
incorporation_date: incorporated, incorporated on, date of incorporation
registration_number: company number, company no, registration no, reg no
vat: vat number, vat no, vat id, STCEG, USt-IdNr, n° TVA
phone: telephone, phone number, phone numbers
email: email address
risk_rating: risk
