"""A tested column of a later file, beside its profile from training."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from dtcli.data.schema import Attribute
from dtcli.data.table import MISSING_CODE, Column, Floats
from dtcli.evaluate.drift.stability import Shares, Stability
from dtcli.io.match import UNSEEN
from dtcli.model.profile import Profile, bins_of

MOST_NAMED = 5  # unseen values


class ColumnShift(NamedTuple):
    """The bins are the profile's, then missing values, then novel ones: unseen, or outside the range."""

    attribute: Attribute
    missing: float
    novel: float
    unseen: list[str]  # the commonest
    profile: Profile | None = None  # without one, the rest is unknown too
    before: Floats = np.zeros(0)
    after: Floats = np.zeros(0)
    stability: Stability | None = None

    @property
    def severity(self) -> tuple[float, ...]:
        return self.stability.severity if self.stability else (-1, self.novel, self.missing)


def column_shift(
    attribute: Attribute,
    profile: Profile | None,
    values: Column,
    rows: Shares,
    unseen: Counter[str],
    comparisons: int,
) -> ColumnShift:
    """`rows` has each row's share of the file."""
    if attribute.kind == "nominal":
        missing, novel = values == MISSING_CODE, values == UNSEEN
    else:
        least, greatest = attribute.range or (-np.inf, np.inf)
        missing, novel = np.isnan(values), (values < least) | (values > greatest)
    missing_share, novel_share = (float(rows.of_bins.sum(where=it)) for it in (missing, novel))
    named = [value for value, _ in unseen.most_common(MOST_NAMED)]
    shift = ColumnShift(attribute, missing_share, novel_share, named)
    if profile is None:
        return shift
    before, bins = np.array([*profile.shares, profile.missing, 0]), bins_of(attribute, profile.bounds, values)
    bins[novel] = len(profile.bounds) if _are_rare_values(shift, profile) else len(before) - 1
    after = np.bincount(bins, rows.of_bins, len(before)).astype(float)
    stability = Stability.of(Shares(before, profile.rows), Shares(after, rows.rows), comparisons)
    return shift._replace(profile=profile, before=before, after=after, stability=stability)


def _are_rare_values(shift: ColumnShift, profile: Profile) -> bool:
    """Whether the unseen values are no more than a column of many rare ones always brings.

    Their expected share is that of the values seen just once (Good and Turing), and those are all unlisted.
    """
    if shift.attribute.kind != "nominal":
        return False
    unlisted = len(shift.attribute.values) - len(profile.bounds)
    return shift.novel <= 2 * min(profile.shares[-1], unlisted / profile.rows)
