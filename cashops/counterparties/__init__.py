"""Who are we dealing with? From customer, KYC and CRM extracts to one audited record per entity."""
