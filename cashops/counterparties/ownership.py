"""Ultimate ownership: the sum, over every chain of holdings, of the product of its shares.

With `held` as the matrix of shares that companies hold in each other, that is (I + held + held² + …) times what
the ultimate owners hold. A cycle only makes the series longer.
"""

import numpy as np
import polars as pl
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from cashops.counterparties.resolution.arrays import Array
from cashops.counterparties.survivorship import rank
from cashops.counterparties.tables.answers import ULTIMATE_OWNERS

# Each doubles the length of the chains that are counted.
_MOST_DOUBLINGS = 24
_NEGLIGIBLE = 1e-9


def _matrix(size: int, edges: pl.DataFrame, weights: Array) -> sparse.csr_array:
    found = sparse.csr_array((weights, (edges["owned"].to_numpy(), edges["owner"].to_numpy())), shape=(size, size))
    found.eliminate_zeros()
    return found


def _through(steps: sparse.csr_array, ends: sparse.csr_array) -> sparse.csr_array:
    for _ in range(_MOST_DOUBLINGS):
        further = steps @ ends
        if not further.nnz:
            break
        ends, steps = ends + further, steps @ steps
        steps.data[steps.data < _NEGLIGIBLE] = 0
        steps.eliminate_zeros()
    return ends


def _reached(steps: sparse.csr_array, ends: sparse.csr_array) -> sparse.csr_array:
    while (wider := ends + steps @ ends).nnz > ends.nnz:
        ends, steps = wider, steps + steps @ steps
    return ends


def _cells(matrix: sparse.csr_array, name: str) -> pl.DataFrame:
    cells = matrix.tocoo()
    return pl.DataFrame({"owned": cells.row, "owner": cells.col, name: cells.data}).cast(
        {"owned": pl.UInt32, "owner": pl.UInt32}
    )


def _chains(size: int, edges: pl.DataFrame) -> pl.DataFrame:
    """For each `owned` and each `owner` at the end of a chain from it."""
    share, is_unknown = (edges["percent"].fill_null(0) / 100).to_numpy(), edges["percent"].is_null().to_numpy()
    owned, owner = edges["owned"].to_numpy(), edges["owner"].to_numpy()
    linked = _matrix(size, edges, np.ones(len(edges), bool))
    ring = connected_components(linked, connection="strong")[1]
    is_in_cycle = ring[owned] == ring[owner]
    disclosed = np.bincount(owned, share, size)
    # Shares that add up to more than the whole would grow for ever in a cycle. A check reports them.
    is_circular = np.bincount(owned, is_in_cycle, size) > 0
    held = _matrix(size, edges, share / np.where(is_circular, np.maximum(disclosed, 1), 1)[owned])
    # A chain ends at a person, or at the part of a company whose owners are not known. 33.3 three times is all of it.
    remainder = np.where(disclosed > 0.995, 0, 1 - disclosed)
    ends = sparse.diags_array(remainder).tocsr()
    ends.eliminate_zeros()
    reached = _reached(linked, ends.astype(bool))
    found = _cells(linked @ reached, "is_reached").join(
        _cells(_through(held, held @ ends) * 100, "percent"), on=["owned", "owner"], how="left"
    )
    for name, marked in (("has_unknown_share", is_unknown), ("through_cycle", is_in_cycle)):
        cells = _cells(_reached(linked, _matrix(size, edges, marked) @ reached), name)
        found = found.join(cells, on=["owned", "owner"], how="left")
    return found.filter(pl.col("owned") != pl.col("owner"))


def ultimate_owners(beneficial_owners: pl.DataFrame, owner_threshold_percent: float) -> pl.DataFrame:
    """A declared beneficial owner is already at the end of the chains, so is never added to what they give."""
    holdings = beneficial_owners.filter("is_current", pl.col("role").is_in(["owner", "beneficial_owner"]))
    if holdings.is_empty():
        return ULTIMATE_OWNERS.frame([])
    parties = pl.concat([holdings["counterparty_id"], holdings["owner_id"]]).unique().sort()
    edges = holdings.select(
        owned=parties.search_sorted(holdings["counterparty_id"]),
        owner=parties.search_sorted(holdings["owner_id"]),
        percent="ownership_percent",
        is_chained=(pl.col("role") == "owner") | (pl.col("role") != "owner").all().over("counterparty_id"),
    )
    pair = ["owned", "owner"]
    declared = edges.filter(~pl.col("is_chained")).select(*pair, declared="percent")
    found = _chains(len(parties), edges.filter("is_chained")).join(declared, on=pair, how="full", coalesce=True)
    found = found.join(edges.select(*pair, is_direct=True).unique(), on=pair, how="left")
    percent = pl.max_horizontal("percent", "declared").round(4)
    found = found.select(
        counterparty_id=parties.gather(found["owned"]),
        owner_id=parties.gather(found["owner"]),
        percent=percent,
        is_direct=pl.col("is_direct").fill_null(False),
        has_unknown_share=pl.col("has_unknown_share").fill_null(percent.is_null()),
        through_cycle=pl.col("through_cycle").fill_null(False),
        is_over_threshold=(percent >= owner_threshold_percent).fill_null(False),
    )
    owners = beneficial_owners.sort(rank("pep_status"), "owner_name").unique("owner_id", keep="last")
    found = found.join(owners.select("owner_id", "owner_name", "pep_status"), on="owner_id")
    return found.with_columns(is_undisclosed=~pl.col("owner_id").str.starts_with("P-"))
