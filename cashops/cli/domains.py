"""The domains, in the order in which they run."""

from enum import StrEnum

from cashops.cli.cash import summary as cash
from cashops.cli.collections import summary as collections
from cashops.cli.counterparties import summary as counterparties
from cashops.cli.outlook import summary as outlook

FRONTS = {front.domain: front for front in (cash.FRONT, collections.FRONT, counterparties.FRONT, outlook.FRONT)}


class DomainName(StrEnum):
    CASH = "cash"
    COLLECTIONS = "collections"
    COUNTERPARTIES = "counterparties"
    OUTLOOK = "outlook"
