"""Our own functions as source for exported Python, so that it can't read a cell in another way than we do."""

import ast
import inspect
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib import import_module


def excerpt_lines(definitions: Iterable[Callable[..., object]]) -> Iterator[str]:
    """These functions or classes, after all that they use. No two of their modules may use one name.

    It is in ASCII. An escape keeps its meaning in a raw string too, since those are all patterns.
    """
    excerpt = _Excerpt()
    for it in definitions:
        excerpt.add(it.__module__, it.__name__)
    for module, names in sorted(excerpt.imports.items(), key=lambda it: (bool(it[1]), it[0])):
        yield f"from {module} import {', '.join(sorted(names))}" if names else f"import {module}"
    follows_block = True
    for source in [*excerpt.constants, *excerpt.statements]:
        is_block = source.startswith(("def ", "class ", "@"))
        ascii_source = source.encode("ascii", "backslashreplace").decode()
        yield f"\n\n{ascii_source}" if is_block or follows_block else ascii_source
        follows_block = is_block


class _Excerpt:
    def __init__(self) -> None:
        self.imports: defaultdict[str, set[str]] = defaultdict(set)  # from the standard library, by module
        self.constants: list[str] = []  # which use only each other, and so can come first
        self.statements: list[str] = []
        self.late: set[str] = set()  # the names that `statements` define
        self.added: set[tuple[str, str]] = set()

    def add(self, module: str, name: str) -> None:
        if (module, name) in self.added:
            return
        self.added.add((module, name))
        for statement, source in _definitions(module).get(name, []):
            match statement:
                case ast.Import():
                    self.imports[name] = set()
                case ast.ImportFrom(str(origin)) if origin.startswith("dtcli."):
                    self.add(origin, name)
                case ast.ImportFrom(str(origin)):
                    self.imports[origin].add(name)
                case _:
                    used = [node.id for node in ast.walk(statement) if isinstance(node, ast.Name)]
                    for it in used:
                        self.add(module, it)
                    if isinstance(statement, ast.FunctionDef | ast.ClassDef) or self.late.intersection(used):
                        self.late.add(name)
                        self.statements.append(source)
                    else:
                        self.constants.append(source)


@cache
def _definitions(module: str) -> dict[str, list[tuple[ast.stmt, str]]]:
    """By name: the statements at the top level that define it, each with its source."""
    source = inspect.getsource(import_module(module))
    lines, found = source.split("\n"), defaultdict(list)
    for statement in ast.parse(source).body:
        start = min(it.lineno for it in [statement, *getattr(statement, "decorator_list", [])])
        for name in _defined_names(statement):
            found[name].append((statement, "\n".join(lines[start - 1 : statement.end_lineno])))
    return found


def _defined_names(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.FunctionDef(name) | ast.ClassDef(name):
            return [name]
        case ast.Import(aliases) | ast.ImportFrom(_, aliases):
            return [it.name for it in aliases]
        case ast.Assign([target]) | ast.AnnAssign(target) | ast.AugAssign(target):
            return [it.id for it in ast.walk(target) if isinstance(it, ast.Name)]
    return []
