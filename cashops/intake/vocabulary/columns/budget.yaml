# What people call the columns of a budget, other than its months, written as in cash.yaml.

parameter: >-
  parameter, line, line item, category, account name, name, description, item, Position, Bezeichnung, poste, libellé,
  partida, concepto, omschrijving, voce
gl_account: gl account, account number, account code, account no, account, accounts, code, Konto, compte, cuenta, rekening, conto
entity: entity, legal entity, subsidiary, company
budget_name: budget name, version, scenario
direction: direction, account type, type
month: month, period, date, Monat, mois, mes, maand, mese
amount: amount, budget, budget amount, budgeted, value, Betrag, montant, importe, bedrag, importo
currency: currency, ccy, Währung, devise, moneda, valuta
year: year, Jahr, année, año, jaar, anno
