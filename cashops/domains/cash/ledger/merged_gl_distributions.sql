select parsed.* replace (coalesce(parsed.currency, listed_accounts.currency, $currency) as currency)
from cash.parsed_gl_distributions as parsed
anti join cash.replaced_rows using (file_id, line)
left join cash.listed_accounts using (cash_code)
