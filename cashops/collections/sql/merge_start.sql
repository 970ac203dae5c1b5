-- The versions in the files that are new to this table.
create or replace temp view incoming as
select
    {% for name in feed.fields %}{{ name }}, {% endfor %}op,
    coalesce(changed_at, updated_at, arrived_at) as changed_at,
    coalesce(changed_at, updated_at) is not null as is_timed,
    seq, log_position, given, file_id, source_sheet, source_row,
    if(export_rank is null, null, file_id) as listed_in, listed_in as listed_last, may_be_closed
from read_parquet(getvariable('new_readings'), hive_partitioning = false) as versions
join (from feed_files where file_id > getvariable('last_file')) using (reading)
{% if is_truncated %}
where (coalesce(versions.changed_at, updated_at, arrived_at), file_id, source_row) > (
    select max((truncated_at, file_id, truncated_row)) from feed_files where truncated_at is not null
)
{% endif %};

create schema if not exists work;

{% if is_whole %}
-- Every change, and each snapshot row that the merged table does not hold as it came. Old files are never reread.
create or replace table work.{{ feed.table }}_versions as
select * exclude (may_be_closed) from incoming limit 0;

create or replace table work.{{ feed.table }}_findings (
    "key" varchar, kind varchar, change_version varchar, snapshot_version varchar, last_change_at timestamp,
    seen_at timestamp, file_id bigint, source_sheet varchar, source_row bigint
);
{% endif %}

create or replace temp table touched as
{% if is_whole %}select {{ feed.key }} from incoming limit 0{% else %}
select {{ feed.key }} from incoming
union select "key" from decisions where decision_id > getvariable('last_decision')
{% if may_close %}
union select {{ feed.key }} from collections.{{ feed.table }} where {{ is_open }}
union select {{ feed.key }} from work.{{ feed.table }}_versions
{% endif %}{% endif %};
