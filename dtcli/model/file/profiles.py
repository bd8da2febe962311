"""The "profiles" of the model file."""

import math
from typing import Any

from dtcli.data.schema import Attribute, Schema
from dtcli.errors import DtreeError
from dtcli.model.file.fields import are_numbers, is_amount
from dtcli.model.profile import Profile

ROUNDING = 0.01  # how far from 1 the shares may sum


def profile_json(profile: Profile, schema: Schema) -> dict[str, Any]:
    attribute = schema.attributes[profile.attribute]
    entry: dict[str, Any] = {"attribute": attribute.name, "rows": profile.rows}
    if attribute.kind == "nominal":
        entry["values"] = [attribute.values[int(code)] for code in profile.bounds]
    else:
        entry["thresholds"] = profile.bounds
    return entry | {"shares": profile.shares, "missing": profile.missing}


def read_profiles(entries: Any, schema: Schema) -> tuple[Profile, ...]:
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise DtreeError('"profiles" must be a list of objects')
    unread, profiles = {schema.attributes[at].name: at for at in schema.inputs}, []
    for entry in entries:
        if not isinstance(name := entry.get("attribute"), str) or name not in unread:
            raise DtreeError('each profile must name an "attribute" of its own')
        at, rows, shares, missing = unread.pop(name), *map(entry.get, ("rows", "shares", "missing"))
        bounds = _bounds(entry, schema.attributes[at])
        if type(rows) is not int or rows < 1:
            raise DtreeError(f'the profile of {name!r} needs "rows", a whole number from 1')
        listed = [*shares, missing] if isinstance(shares, list) else []
        if (
            len(listed) != len(bounds) + 2
            or not all(map(is_amount, listed))
            or abs(sum(listed) - 1) > ROUNDING
        ):
            wanted = f'{len(bounds) + 1} "shares" that sum to 1 with "missing"'
            raise DtreeError(f"the profile of {name!r} needs {wanted}")
        profiles.append(Profile(at, rows, bounds, tuple(listed[:-1]), listed[-1]))
    return tuple(profiles)


def _bounds(entry: dict[str, Any], attribute: Attribute) -> tuple[float, ...]:
    if attribute.kind == "nominal":
        values, codes = entry.get("values"), {value: code for code, value in enumerate(attribute.values)}
        if isinstance(values, list):
            found = tuple(codes.pop(it) for it in values if isinstance(it, str) and it in codes)
            if len(found) == len(values):
                return found
        raise DtreeError(f'the profile of {attribute.name!r} needs "values" that the attribute has')
    cuts: Any = entry.get("thresholds")
    if are_numbers(cuts) and all(low < high for low, high in zip(cuts, [*cuts[1:], math.inf], strict=False)):
        return tuple(map(float, cuts))
    raise DtreeError(f'the profile of {attribute.name!r} needs "thresholds" that rise')
