"""Jinja2's sandbox, with bounds on a template's time and memory.

Every expression and every turn of a loop spends from one budget, by the size of what it gives. Whatever can make much
from little, such as `*`, `join` or a width in a format, is priced before it runs.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from contextvars import ContextVar
from functools import wraps
from typing import Any

from jinja2 import DictLoader, StrictUndefined, Undefined, nodes
from jinja2.runtime import Context, LoopContext
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.utils import Namespace
from jinja2.visitor import NodeTransformer

# In characters. A step costs as much as so many of them, so the budget is also about 200,000 steps.
BUDGET, _STEP = 20_000_000, 100
LARGEST_NUMBER = 10**30
_SPEND = "_spend"
# Filters and methods whose result may be as large as the product of their arguments' sizes.
_MULTIPLYING = ("join", "replace", "indent", "wordwrap", "translate", "urlize", "sum", "format", "format_map")
# Those that take a width or a count.
_PADDING = (
    "center",
    "ljust",
    "rjust",
    "zfill",
    "expandtabs",
    "indent",
    "batch",
    "slice",
    "tojson",
    "to_bytes",
    "round",
)
_left: ContextVar[int] = ContextVar("left")


class TooCostly(Exception):
    """A template has used up its budget."""


def _spend(amount: float) -> None:
    if amount > (left := _left.get()):
        raise TooCostly
    _left.set(left - int(amount))


def _size(value: object, most: int = BUDGET) -> int:
    """About how long it would be as text, however often it holds the same part. Counting stops past `most`."""
    if isinstance(value, (str, bytes)):
        return len(value)
    if isinstance(value, int) and abs(value) > LARGEST_NUMBER:
        raise TooCostly
    if isinstance(value, Namespace):
        value = value._Namespace__attrs
    if isinstance(value, Undefined | LoopContext) or not (isinstance(value, Sized) and isinstance(value, Iterable)):
        return 1
    total = 0
    for part in value.items() if isinstance(value, Mapping) else value:
        if (total := total + 10 + _size(part, most - total)) > most:
            break
    return total


def _spent_on(value: Any, is_whole: bool = True) -> Any:
    _spend(_STEP + (_size(value) if is_whole else 0))
    return value


def _price(name: str, arguments: list[Any]) -> None:
    """Refuses a call that could overspend, before it is made."""
    cost = 1
    if name in _PADDING:
        cost *= max((abs(each) for each in arguments if isinstance(each, int)), default=1)
        cost *= 1000 if name == "round" else _size(arguments[0]) + 1 if name in ("expandtabs", "tojson") else 1
    if name in _MULTIPLYING:
        sizes = sorted((_size(each) + 1 for each in arguments), reverse=True)
        cost *= sizes[0] * (sizes[1] if len(sizes) > 1 else 1)
    if name.startswith("format") and isinstance(arguments[0], str | bytes):
        # A width is written in the format, or is taken from a value by `*` or by a field within a field.
        pattern = repr(arguments[0])
        widths = re.findall(r"\d+", repr(arguments) if re.search(r"\*|\{[^}]*\{", pattern) else "")
        widths += re.findall(r"\d+", " ".join(re.findall(r"%(?:\([^)]*\))?[-#0 +\d.]*|:[^}]*\}", pattern)))
        cost += len(re.findall("[%{]", pattern)) * max((int(width[:30]) for width in widths), default=0)
    if cost > _left.get():
        raise TooCostly


def _whole(arguments: Iterable[Any]) -> list[Any]:
    return [
        list(each) if isinstance(each, Iterator) and not isinstance(each, LoopContext) else each for each in arguments
    ]


def _priced(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def priced(*given: Any, **named: Any) -> Any:
        arguments = _whole(given)
        _price(name, [*arguments[hasattr(function, "jinja_pass_arg") :], *named.values()])
        return _spent_on(*_whole([function(*arguments, **named)]))

    return priced


class _Metering(NodeTransformer):
    """Has each expression that makes or prints a value, and each turn of a loop, spend."""

    @staticmethod
    def _metered(node: nodes.Expr, is_whole: bool = True) -> nodes.Expr:
        return nodes.Filter(node, _SPEND, [nodes.Const(is_whole)], [], None, None, lineno=node.lineno)

    def generic_visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> nodes.Node:
        node = super().generic_visit(node)
        if isinstance(node, nodes.Output | nodes.Concat):
            texts = (
                nodes.Const(n.data, lineno=n.lineno) if isinstance(n, nodes.TemplateData) else n for n in node.nodes
            )
            node.nodes = list(map(self._metered, texts))
        elif isinstance(node, nodes.Compare | nodes.Operand):
            node.expr = self._metered(node.expr)
        elif isinstance(node, nodes.Filter | nodes.Test) and node.node:
            node.node = self._metered(node.node)
        elif isinstance(node, nodes.For):
            turn = node.test or nodes.Const(True, lineno=node.lineno)
            node.test = self._metered(turn, is_whole=False)  # type: ignore[arg-type]
        elif isinstance(node, nodes.Include | nodes.Import | nodes.FromImport | nodes.Extends):
            node.template = self._metered(node.template)
        if (
            isinstance(node, nodes.List | nodes.Dict | nodes.Tuple | nodes.Getitem)
            and getattr(node, "ctx", "") != "store"
        ):
            return self._metered(node)
        return node


class BoundedSandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset(("+", "*", "**", "%"))

    def __init__(self, sources: Mapping[str, str]) -> None:
        super().__init__(
            loader=DictLoader(sources),
            undefined=StrictUndefined,
            trim_blocks=True,
            keep_trailing_newline=True,
            auto_reload=False,
            optimized=False,  # or constants would be worked out while compiling
        )
        del self.globals["lipsum"]
        self.filters = {name: _priced(name, each) for name, each in self.filters.items()} | {_SPEND: _spent_on}

    def _parse(self, source: str, name: str | None, filename: str | None) -> nodes.Template:
        tree = super()._parse(source, name, filename)
        _Metering().visit(tree)
        tree.set_environment(self)
        return tree

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if operator == "**" and abs(right) > 100:
            raise TooCostly
        for count, other in ((left, right), (right, left)) if operator == "*" else ():
            if isinstance(count, int) and isinstance(other, Sized):
                _spend(abs(count) * (_size(other) + 1))
        if operator == "%" and isinstance(left, str | bytes):
            _price("format", [left, right])
        return _spent_on(super().call_binop(context, operator, left, right))

    def call(self, context: Context, function: Any, /, *given: Any, **named: Any) -> Any:
        arguments = _whole(given)
        method = getattr(function, "__wrapped__", function)  # as the sandbox wraps `str.format`
        if not isinstance(method, Undefined) and (owner := getattr(method, "__self__", None)) is not None:
            _spent_on(owner)
            _price(method.__name__, [owner, *arguments, *named.values()])
        return _spent_on(super().call(context, function, *arguments, **named))

    def rendered(self, name: str, values: Mapping[str, Any]) -> str:
        """Raises `TooCostly`, or whatever the template does."""
        _left.set(BUDGET)
        return self.get_template(name).render(values)
