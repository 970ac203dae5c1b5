"""Scores pairs of records. A score is the sum of what each field gives, so it can be explained field by field."""

from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from rapidfuzz.distance import OSA, JaroWinkler
from rapidfuzz.process import cpdist

from cashops.domains.counterparties.conforming import text
from cashops.domains.counterparties.resolution import name_ties
from cashops.domains.counterparties.resolution.arrays import Array, numbered
from cashops.domains.counterparties.resolution.profiles import NO_DATE, PERSON, Profiles
from cashops.domains.counterparties.resolution.words import DISTINCTIVE, Agreement
from cashops.domains.counterparties.rules.settings import Resolution

# The fields that add to a score or take from it. Each is a column `<field>_points`.
POINTS = (
    *("name", "legal_form", "address", "country", "date", "type"),
    *("people", "phone", "email", "domain", "account"),
)
_CORROBORATING = ("address", "date", "people", "phone", "email", "domain", "account")
# Why a pair may not be merged on its score, however high. The first that applies is given.
CAUTIONS = ("no_name", "other_marks", "other_word", "weak_name", "common_name")
# Nor is such a pair worth a question.
TOO_LITTLE = "too_little"
# From the names' similarity to their points. Alone, only names that are all but equal reach 0.85.
_NAME_CURVE = ((0, 0.45, 0.9, 1), (0.44, 0.64, 0.83, 0.90))
_RESPELT = 0.86
# Below this, the words are so frequent that another company is likely to have put them together too.
_RARE = 0.97
# What a pair needs to be worth a question: this score, or two rare words, or a like name and something else.
_LIKELY, _TWO_RARE_WORDS = 0.8, 1.95


def _differ(values: Array, left: Array, right: Array) -> Array:
    return np.asarray((values[left] != values[right]) & (values[left] != 0) & (values[right] != 0))


def _agree(values: Array, left: Array, right: Array) -> Array:
    return np.asarray((values[left] == values[right]) & (values[left] != 0))


def _likeness(texts: pl.Series, left: Array, right: Array, scorer: Any) -> Array:
    if not len(left):
        return np.zeros(0, np.float32)
    pairs = (texts.gather(side).to_numpy() for side in (left, right))
    return np.asarray(cpdist(*pairs, scorer=scorer, dtype=np.float32))


def _with_other_names(names: Agreement, tells: Array) -> Agreement:
    """A trading or former name in common counts as the same name."""
    agrees = tells > 0
    return Agreement(
        np.where(agrees, 1, names.overall),
        np.where(agrees, 1, names.contained),
        np.where(agrees, tells, names.shared),
        names.left_over * ~agrees,
        names.right_over * ~agrees,
    )


class Scorer:
    def __init__(self, profiles: Profiles, resolution: Resolution) -> None:
        self.profiles, self.resolution = profiles, resolution
        self._name_length = profiles.joined_name.str.len_bytes().fill_null(0).to_numpy().astype(np.int32)
        self._ties = profiles.ties

    def score(self, left: Array, right: Array) -> pl.DataFrame:
        profiles = self.profiles
        ties, names = self._shared_ties(left, right), self._names(left, right)
        other_name = ties.pop(name_ties.KIND) * (names.overall < 0.9)
        names = _with_other_names(names, other_name)
        similarity = 0.65 * names.overall + 0.35 * names.contained
        dated = (profiles.day[left] != NO_DATE) & (profiles.day[right] != NO_DATE)
        days = np.where(dated, np.abs(profiles.day[left] - profiles.day[right]), np.nan)
        if self.resolution.scorer == "rarity":
            address, points = self._by_rarity(left, right, names, similarity, days)
            points |= {kind: getattr(self.resolution.weights, kind) * shared for kind, shared in ties.items()}
        else:
            similarity, address, points = self._by_weights(left, right, days)
        support = sum((points[field] >= 0.08).astype(np.int8) for field in _CORROBORATING if field in points)
        cautions = self._cautions(left, right, names, np.asarray(support), other_name > 0)
        score = np.clip(sum(points.values()), 0, 1).astype(np.float64).round(4)
        has_a_case = (names.shared >= _TWO_RARE_WORDS) | (names.overall >= 0.9) | (support + (names.shared > 0) >= 2)
        is_too_little = ~has_a_case & (score < min(_LIKELY, self.resolution.thresholds.merge))
        found = pl.DataFrame(
            {
                "score": score,
                "by_other_name": other_name > 0,
                "name_similarity": similarity.astype(np.float32),
                "address_similarity": pl.Series(address.astype(np.float32)).fill_nan(None),
                "is_corroborated": support > 0,
                "names_agree": ~(cautions[0] | cautions[1] | cautions[2]) & (names.overall >= 0.7),
                "has_common": ((support > 0) | (names.shared >= DISTINCTIVE) | (names.overall >= 0.7))
                & ~_differ(profiles.marks, left, right),
                "caution": np.select([is_too_little, *cautions], range(len(CAUTIONS) + 1), len(CAUTIONS) + 1),
                **{f"{field}_points": points.get(field, np.zeros(len(left))).astype(np.float32) for field in POINTS},
            }
        )
        return found.with_columns(caution=pl.Series([TOO_LITTLE, *CAUTIONS, None]).gather(found["caution"]))

    def _names(self, left: Array, right: Array) -> Agreement:
        """Word by word, unless the names are better read without their spaces, or as initials."""
        profiles = self.profiles
        words = profiles.names.compare(left, right)
        length = np.minimum(self._name_length[left], self._name_length[right])
        respaced = np.flatnonzero(
            (profiles.names.size[left] != profiles.names.size[right])
            & (np.abs(self._name_length[left] - self._name_length[right]) <= 1)
            & (length >= 8)
        )
        whole = np.zeros(len(left), np.float32)
        whole[respaced] = _likeness(profiles.joined_name, left[respaced], right[respaced], OSA.normalized_similarity)
        whole = np.where(_agree(profiles.same_letters, left, right), 1, (whole >= 0.87) * (2 * whole - 1))
        initials, short = profiles.initials
        abbreviated = ((initials[left] == short[right]) & (short[right] != 0)) | (
            (initials[right] == short[left]) & (short[left] != 0)
        )
        whole = np.maximum(whole, 0.5 * abbreviated)
        better = whole > words.overall
        return Agreement(
            np.maximum(words.overall, whole),
            np.maximum(words.contained, whole),
            np.where(better, np.maximum(words.shared, whole), words.shared),
            words.left_over * ~better,
            words.right_over * ~better,
        )

    def _cautions(
        self, left: Array, right: Array, names: Agreement, support: Array, by_other_name: Array
    ) -> list[Array]:
        profiles = self.profiles
        is_plain = (names.contained >= 0.75) & ((names.shared >= DISTINCTIVE) | (names.overall >= 0.99))
        # Two rare words in common are seldom chance, so they forgive a little more.
        is_plain |= (names.contained >= 0.65) & (names.shared >= 3 * DISTINCTIVE)
        is_plain &= (support > 0) | (names.left_over + names.right_over == 0)
        is_common = (names.shared < _RARE) | profiles.has_namesakes[left] | profiles.has_namesakes[right]
        is_common |= (profiles.type[left] == PERSON) | (profiles.type[right] == PERSON)
        other_marks = _differ(profiles.marks, left, right) | _differ(profiles.letters, left, right)
        other_marks |= (profiles.marks[left] != profiles.marks[right]) & _differ(profiles.same_letters, left, right)
        is_one_word_apart = (names.left_over == 1) & (names.right_over == 1)
        # A registered name is exact, so with a word more it is a subsidiary's, which often has its parent's address.
        are_two_registered = profiles.has_legal_form[left] & profiles.has_legal_form[right] & (support < 2)
        are_two_registered &= names.left_over + names.right_over > 0
        return [
            (profiles.names.size[left] == 0) | (profiles.names.size[right] == 0),
            other_marks & ~by_other_name,
            # Sister companies share everything but one word: Ocean Pearl Shipping, and Ocean Ruby Shipping.
            (is_one_word_apart | are_two_registered) & (names.shared > 0),
            ~(is_plain | ((names.shared >= DISTINCTIVE) & (names.overall >= 0.3) & (support >= 2))),
            is_common & (support == 0),
        ]

    def _by_rarity(
        self, left: Array, right: Array, names: Agreement, similarity: Array, days: Array
    ) -> tuple[Array, dict[str, Array]]:
        profiles, weights = self.profiles, self.resolution.weights
        addresses = profiles.addresses.compare(left, right)
        both = (profiles.addresses.size[left] > 0) & (profiles.addresses.size[right] > 0)
        address = np.where(both, (addresses.overall + 2 * addresses.contained) / 3, np.nan)
        same_site = _agree(profiles.site, left, right)
        address = np.where(same_site & (addresses.contained >= 0.6), np.maximum(address, 0.8), address)
        next_door = _differ(profiles.house_number, left, right) & (addresses.left_over * addresses.right_over > 0)
        address = np.where(next_door, 0.7 * address, address)
        tells = np.minimum(profiles.tells["site"][left], profiles.tells["site"][right])
        # A town alone is not an address.
        tells *= np.where(same_site, 1, np.clip(addresses.shared / 2, 0, 0.5 + 0.5 * (addresses.shared > 1.5)))
        for_it, against = np.interp(address, (0.55, 0.8), (0, 1)), np.interp(address, (0.45, 0.6), (1, 0))
        # A register gives a name out once, so the same registered name at another address has most likely moved.
        has_form = profiles.has_legal_form[left] | profiles.has_legal_form[right]
        is_registered = has_form & ~_differ(profiles.legal_form, left, right) & _agree(profiles.country, left, right)
        against *= ~(is_registered & (names.overall >= 0.95) & (names.shared >= 1.5 * DISTINCTIVE))
        nearness = np.where(days == 0, 1, 0.5) * (days <= self.resolution.date_window_days)
        elsewhere = _differ(profiles.country, left, right) | _differ(profiles.region, left, right)
        name = np.interp(similarity, *_NAME_CURVE) - 0.08 * ((names.shared < DISTINCTIVE) & (similarity > 0.4))
        # Two rare words, and no word left over, are not chance even if they are spelt a little differently.
        is_respelt = (
            (names.left_over + names.right_over == 0) & (names.shared >= 3 * DISTINCTIVE) & (similarity >= 0.85)
        )
        points = {
            "name": np.where(is_respelt, np.maximum(name, _RESPELT), name),
            "legal_form": -weights.other_legal_form * _differ(profiles.legal_form, left, right),
            "address": np.nan_to_num(weights.address * tells * for_it - weights.other_address * against),
            "country": np.where(
                elsewhere, -weights.other_country, weights.country * _agree(profiles.country, left, right)
            ),
            "date": weights.incorporation_date * nearness
            - weights.other_date * (days > self.resolution.date_window_days),
            "type": -weights.other_type * _differ(profiles.type, left, right),
        }
        for kind, values in profiles.contacts.items():
            points[kind] = getattr(weights, kind) * _agree(values, left, right) * profiles.tells[kind][left]
        points["domain"] *= points["email"] == 0  # the same address has the same domain
        return address, points

    def _shared_ties(self, left: Array, right: Array) -> dict[str, Array]:
        found = {kind: np.zeros(len(left), np.float32) for kind in ("people", "account", name_ties.KIND)}
        if len(self._ties):
            pairs = pl.DataFrame({"node": left, "other": right}).cast(pl.UInt32).with_row_index("pair")
            shared = pairs.join(self._ties, on="node").join(
                self._ties, left_on=["other", "kind", "value"], right_on=["node", "kind", "value"], how="semi"
            )
            for (kind,), rows in shared.partition_by("kind", as_dict=True).items():
                np.maximum.at(found[kind], rows["pair"].to_numpy(), rows["tells"].to_numpy())
        return found

    @cached_property
    def _whole_names(self) -> pl.Series:
        return text.plain(self.profiles.records["legal_name"])

    @cached_property
    def _as_written(self) -> dict[str, Array]:
        return {field: numbered(self.profiles.records[field]) for field in ("jurisdiction", "counterparty_type")}

    def _by_weights(self, left: Array, right: Array, days: Array) -> tuple[Array, Array, dict[str, Array]]:
        """A fixed weighted mean of Jaro-Winkler similarities and exact matches."""
        rule, profiles = self.resolution.weighted, self.profiles

        def exact(field: str) -> Array:
            values = self._as_written[field]
            return np.where((values[left] == 0) | (values[right] == 0), np.nan, values[left] == values[right])

        name = _likeness(self._whole_names, left, right, JaroWinkler.similarity)
        address = _likeness(profiles.records["address_key"], left, right, JaroWinkler.similarity)
        address[(profiles.addresses.size[left] == 0) | (profiles.addresses.size[right] == 0)] = np.nan
        window = self.resolution.date_window_days
        parts = {
            "name": (rule.name, name),
            "country": (rule.jurisdiction, exact("jurisdiction")),
            # From 1 on the same day to a quarter at the window's edge, and nothing beyond.
            "date": (rule.incorporation_date, (1 - 0.75 * days / window) * (days <= window)),
            "address": (rule.address, address),
            "type": (rule.counterparty_type, exact("counterparty_type")),
        }
        present = sum(weight * ~np.isnan(value) for weight, value in parts.values())
        scale = 1 / present if rule.missing == "renormalise" else 1
        return name, address, {field: weight * np.nan_to_num(value) * scale for field, (weight, value) in parts.items()}
