select *, key_of(source, record_id) as record_key from pinned_decided
