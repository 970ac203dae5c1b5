"""Resolves a labelled file with the rules on disk, and scores the result. It reads and writes nothing else."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import duckdb
import numpy as np
import polars as pl

from cashops.core.errors import Problem, Refused
from cashops.domains.counterparties import sql
from cashops.domains.counterparties.resolution import blocking, clustering, pairs, resolving
from cashops.domains.counterparties.resolution.arrays import Array
from cashops.domains.counterparties.resolution.tables import DECIDED_RECORDS
from cashops.domains.counterparties.review import queue as review
from cashops.domains.counterparties.rules.parsing import Rules
from cashops.domains.counterparties.rules.settings import Thresholds
from cashops.domains.counterparties.sources import feeds, silver
from cashops.intake.layouts import Content
from cashops.intake.options import FeedOptions
from cashops.intake.reader import read_table

THRESHOLDS = (0.70, 0.75, 0.80, 0.85, 0.90, 0.95)
LABEL = "true_entity"


@dataclass(frozen=True)
class Quality:
    """Over all pairs of records. A share is None where there is nothing to take it of."""

    threshold: float
    precision: float | None
    recall: float | None
    f1: float | None
    # Pairs in the review queue, and the recall if each were answered rightly.
    queue: int
    recall_after_review: float | None


def read(content: bytes, name: str, options: FeedOptions) -> pl.DataFrame:
    """A file of records, with each one's `true_entity`, and its `source` if ids are not unique without."""
    assert feeds.RECORDS.layout
    fields = {**feeds.RECORDS.layout.fields, "source": Content.TEXT, LABEL: Content.IDENTIFIER}
    layout = replace(feeds.RECORDS.layout, fields=fields, required=(("record_id",), ("legal_name",), (LABEL,)))
    rows = read_table(content, name, layout, options.model_copy(update={"bad_rows": "fail"}), "").frames["rows"]
    rows = rows.with_columns(pl.col("source").fill_null("labelled"))
    for row in rows.filter(~pl.struct("source", "record_id").is_first_distinct()).head(1).iter_rows(named=True):
        message = "is in an earlier row too. Give each record its own id, or add a column `source`."
        raise Refused(Problem(message, name, row["source_sheet"], row["source_row"], "record_id", row["record_id"]))
    if not rows[LABEL].is_duplicated().any():
        raise Refused(Problem(f"No two records have the same {LABEL}, so there is nothing to find.", name))
    return rows


def pairs_within(*labels: Array | pl.Series) -> int:
    sizes = pl.DataFrame({str(n): each for n, each in enumerate(labels)}).group_by(pl.all()).len()["len"].cast(pl.Int64)
    return int((sizes * (sizes - 1) // 2).sum())


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def evaluate(labelled: pl.DataFrame, rules: Rules) -> Iterator[Quality]:
    """At each of `THRESHOLDS` and at the one in the rules, with the review band as it is set."""
    with duckdb.connect() as con:
        records = silver.conformed_records(con.execute(sql.read("macros")), labelled, rules.vocabulary).sort(
            "record_key"
        )
    chosen, ties = rules.resolution.thresholds, pl.DataFrame(schema=pairs.TIES)
    keys, nobody = blocking.keys_of(records, rules.vocabulary), np.zeros(len(records), bool)
    for merge in sorted({*THRESHOLDS, chosen.merge}):
        thresholds = Thresholds(merge=merge, review=min(merge, chosen.review))
        tried = rules.resolution.model_copy(update={"thresholds": thresholds})
        # Scored anew each time, since what is worth a question depends on the threshold.
        scored = pairs.find(records, keys, ties, nobody, tried, rules.vocabulary).scored
        found = resolving.outcomes(records, scored, DECIDED_RECORDS.frame([]), tried)
        label = resolving.clusters(records, found.filter(outcome="merged"))["cluster"].to_numpy()
        waiting = pairs.placed(found.filter(outcome="review").join(scored, on=["left_key", "right_key"]), records)
        ends = label[waiting["left"].to_numpy()], label[waiting["right"].to_numpy()]
        waiting = waiting.with_columns(left_counterparty_id=np.minimum(*ends), right_counterparty_id=np.maximum(*ends))
        yield _quality(
            merge, records[LABEL], label, review.worth_asking(waiting, rules.resolution.reviews_per_counterparty)
        )


def _quality(threshold: float, truth: pl.Series, label: Array, queue: pl.DataFrame) -> Quality:
    entities = pl.DataFrame({"cluster": label, LABEL: truth}).unique()
    confirmed = queue.select(left="left_counterparty_id", right="right_counterparty_id")
    confirmed = confirmed.join(entities, left_on="left", right_on="cluster")
    confirmed = confirmed.join(entities, left_on=["right", LABEL], right_on=["cluster", LABEL], how="semi")
    reviewed = clustering.components(len(label), confirmed)[label]
    right, merged, wanted = pairs_within(label, truth), pairs_within(label), pairs_within(truth)
    shares = _share(right, merged), _share(right, wanted), _share(2 * right, merged + wanted)
    return Quality(threshold, *shares, len(queue), _share(pairs_within(reviewed, truth), wanted))
