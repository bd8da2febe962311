"""Which columns of a source are the class, weight, group and time, and which are left out or typed."""

from collections.abc import Sequence
from typing import NamedTuple

from dtcli.data.schema import Kind
from dtcli.errors import SettingsError
from dtcli.io.source import Source
from dtcli.messages import quoted


class Roles(NamedTuple):
    """By position in the source."""

    target: int
    weight: int | None
    ignored: frozenset[int]
    kinds: dict[int, Kind]
    orders: dict[int, tuple[str, ...]]
    group: int | None
    time: int | None
    left_out: frozenset[int]  # the ignored, and a group or time that --ignore names, which is still read

    @classmethod
    def of(cls, source: Source) -> "Roles":
        options = source.options
        names, first = source.names[source.first_column :], source.first_column

        def place(name: str, option: str) -> int:
            from dtcli.io.infer.naming import find_column  # most runs name no column

            return first + find_column(source.name, names, name, option)

        def places(lists: Sequence[str], option: str) -> list[int]:
            if not lists:
                return []
            from dtcli.io.infer.naming import find_columns

            return [first + at for at in find_columns(source.name, names, lists, option)]

        group = None if options.group is None else place(options.group, "--group")
        time = None if options.time is None else place(options.time, "--time")
        named = frozenset(places(options.ignore, "--ignore"))
        ignored = named - {group, time}
        weight = None if options.weight is None else place(options.weight, "--weight")
        kinds = {at: kind for text, kind in options.types for at in places([text], "--type")}
        orders = {place(name, "--ordinal"): order for name, order in options.ordinals}
        kinds |= dict.fromkeys(orders, "nominal")
        if weight is not None and weight in (group, time):
            raise SettingsError(f"The weight {quoted(source.names[weight])} can't be the group or the time.")
        taken = {*ignored, weight, group, time}
        free = [at for at in range(first, len(source.names)) if at not in taken]
        if not free:
            raise SettingsError("--ignore, --weight, --group and --time leave no column for the class.")
        wanted = options.class_column
        if wanted is None or (wanted in ("first", "last") and wanted not in source.names):
            target = free[0 if wanted == "first" else -1]
        elif (target := place(wanted, "--class")) not in free:
            role = "the group or the time" if target in (group, time) else "ignored or be the weight"
            raise SettingsError(f"The class {quoted(source.names[target])} can't be {role}.")
        if options.only:
            if not (picked := places(options.only, "--only")):
                raise SettingsError("--only names no column. Name one, or leave it out.")
            ignored |= set(free) - {target, *picked}
        return cls(target, weight, ignored, kinds, orders, group, time, ignored | named)
