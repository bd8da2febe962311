"""A tree's tests as conditions on the columns of `cells`."""

from collections.abc import Mapping, Sequence

from dtcli.data.schema import Schema
from dtcli.io.values.dates import to_datetime
from dtcli.model.splits import ANY_NUMBER
from dtcli.render.code.program import Instruction, Route
from dtcli.render.code.sql.text import SHORT_LIST, among, label, not_among, number, quoted, threshold


class SqlConditions:
    def __init__(self, schema: Schema, names: Mapping[int, str], has_iso_dates: bool) -> None:
        """`names` are the tested columns, by attribute."""
        self.schema, self.names, self.has_iso_dates = schema, names, has_iso_dates

    def leading_to(self, step: Instruction, child: int) -> str:
        """True if the row goes to this child. NULL if no test has an answer, unless it comes here then."""
        takes_rest = step.shares == [(child, 1.0)]
        if len(step.routes) == 1 and not (step.spreads or step.routes[0].terms):
            route = step.routes[0]
            if route.cuts == [ANY_NUMBER] and step.shares == [(route.nodes[1], 1.0)]:
                return f"{self.names[route.attribute]} IS {'NULL' if takes_rest else 'NOT NULL'}"
            if takes_rest:
                route = route._replace(nodes=[child if it is None else it for it in route.nodes])
                return f"{self._test(route, child)} OR {self.names[route.attribute]} IS NULL"
            return self._test(route._replace(nodes=[it or 0 for it in route.nodes]), child)
        tests = [*(self._test(it, child) for it in step.routes), *(["TRUE"] if takes_rest else [])]
        return f"COALESCE({', '.join(tests)})" if tests[1:] else tests[0] if tests else "FALSE"

    def _test(self, route: Route, child: int) -> str:
        """NULL where the route has no answer."""
        attribute, name = self.schema.attributes[route.attribute], self.names[route.attribute]
        if attribute.kind == "nominal":
            nodes = route.by_label(attribute.values)
            inside = [text for text, node in nodes.items() if node == child]
            answered = [text for text, node in nodes.items() if node is not None]
            match [text for text, node in nodes.items() if node is None]:
                case []:
                    return _among(name, inside, answered)
                case [unanswered]:
                    return _among(f"NULLIF({name}, {quoted(label(unanswered))})", inside, answered)
            return f"CASE WHEN {_among(name, answered, [*nodes])} THEN {_among(name, inside, answered)} END"
        if route.terms:
            name = " + ".join(f"{number(weight)} * {self.names[at]}" for at, weight in route.terms)
        limits = [threshold(cut) for cut in route.cuts]
        if attribute.kind == "date" and self.has_iso_dates:
            limits = [quoted(str(to_datetime(cut)).removesuffix(" 00:00:00")) for cut in route.cuts]
        elif attribute.kind == "date":
            limits = [f"{it} /* {to_datetime(cut)} */" for it, cut in zip(limits, route.cuts, strict=True)]
        if child not in route.nodes:
            return f"{name} <> {name}"
        at = route.nodes.index(child)
        above = [f"{name} > {limits[at - 1]}"] if at else []
        return " AND ".join(above + [f"{name} <= {limit}" for limit in limits[at : at + 1]])


def _among(name: str, texts: Sequence[str], labels: Sequence[str]) -> str:
    """The column holds one of the `labels`, or NULL."""
    inside = set(texts)
    others = [label(text) for text in labels if text not in inside]
    if len(texts) > SHORT_LIST and 0 < len(others) < len(texts):
        return not_among(name, others)
    return among(name, [*map(label, texts)])
