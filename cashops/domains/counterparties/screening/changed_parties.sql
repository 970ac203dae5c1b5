-- The parties that have come, gone or changed since they were last screened, which is then remembered as now.
create or replace temp table changed_parties as
select party_id, now.seen
from (select party_id, sum(hash(parties)) as seen from parties group by party_id) as now
full join journal.screened as before using (party_id)
where now.seen is distinct from before.seen;

delete from journal.screened where party_id in (select party_id from changed_parties);
insert into journal.screened from changed_parties where seen is not null;
