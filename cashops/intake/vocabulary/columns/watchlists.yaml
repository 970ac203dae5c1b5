# What people call the columns of a watchlist of their own, written as in cash.yaml.

entry_id: id, reference, ref, number, no, uid
name: name, full name, entity name, company name, supplier name, vendor name
entry_type: type, kind, schema
aliases: alias, aka, also known as, other names
date_of_birth: dob, birth date, born
country: countries, nationality, citizenship
identifiers: identifier, passport, registration number, tax id
programme: program, regime
