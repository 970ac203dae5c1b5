"""What scoring knows of some records, as arrays that are indexed by a record's position among them."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl

from cashops.domains.counterparties.conforming.vocabulary import meanings
from cashops.domains.counterparties.resolution.arrays import Array, codes, numbered
from cashops.domains.counterparties.resolution.words import Words

NAME_WIDTH, ADDRESS_WIDTH = 12, 10
CONTACTS = ("phone", "email", "domain")
PERSON, ORGANISATION = 1, 2
_COMPANY = r"(?i)\s(?:co|company)\.?\s*$"
NO_DATE = np.iinfo(np.int32).min
# The columns of the records that scoring reads.
COLUMNS = (
    *("record_key", "legal_name", "jurisdiction", "name_key", "name_marks", "name_letters", "legal_form", "place"),
    *("incorporation_date", "address_key", "counterparty_type"),
)


class Profiles:
    """`keys` has the records' block keys and how telling each is. `weights` has the rarities of all records' words."""

    def __init__(self, records: pl.DataFrame, keys: pl.DataFrame, ties: pl.DataFrame, weights: pl.DataFrame) -> None:
        self.records, self.ties = records, ties
        with ThreadPoolExecutor(2) as pool:
            self.names, self.addresses = pool.map(
                lambda field, width: Words(
                    records[field], width, weights.filter(field=field), with_runs=field == "name_key"
                ),
                ("name_key", "address_key"),
                (NAME_WIDTH, ADDRESS_WIDTH),
            )
        self.country = codes(records["place"].str.head(2))
        self.region = codes(records["place"].str.slice(3).replace("", None))
        self.day: Array = records["incorporation_date"].cast(pl.Int32).fill_null(NO_DATE).to_numpy().astype(np.int64)
        self.legal_form = codes(records["legal_form"])
        # Co and Company are of no one family.
        self.has_legal_form: Array = (self.legal_form != 0) | records["legal_name"].str.contains(_COMPANY).to_numpy()
        # A bank or a fund is a company too, so only a person against anything else is a difference.
        kinds = {kind: PERSON if kind == "individual" else ORGANISATION for kind in meanings("counterparty_type")}
        self.type: Array = records["counterparty_type"].replace_strict(kinds, default=0).fill_null(0).to_numpy()
        self.joined_name = records["name_key"].str.replace_all(" ", "", literal=True)
        self.marks, self.letters = numbered(records["name_marks"]), numbered(records["name_letters"])
        self.same_letters, self.site, self.house_number = (keys[name].to_numpy() for name in ("name", "site", "house"))
        self.initials = keys["initials"].to_numpy(), keys["acronym"].to_numpy()
        self.contacts = {kind: keys[kind].to_numpy() for kind in CONTACTS}
        self.tells = {kind: keys[f"{kind}_tells"].to_numpy() for kind in ("site", *CONTACTS)}
        self.has_namesakes: Array = keys["has_namesakes"].to_numpy()
