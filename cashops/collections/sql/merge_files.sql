create or replace temp table complete_exports as
select export_id, ledger, export_at, export_rank, export_rank = max(export_rank) over (partition by ledger) as is_latest
from (select distinct export_id, ledger, export_at, export_rank from all_files where mode = 'complete');

create or replace temp table feed_files as
select all_files.*, coalesce(latest.export_rank > coalesce(all_files.export_rank, -1), false) as may_be_closed
from all_files left join complete_exports as latest on latest.ledger = all_files.ledger and latest.is_latest;

set variable file_names = (
    select list(source_file order by file_id)
    from (select unnest(range(1, max(file_id) + 1)) as file_id from all_files) left join all_files using (file_id)
);

-- A decision lapses with the file that it was about.
create or replace temp table decisions as from all_decisions semi join feed_files using (file_id);
