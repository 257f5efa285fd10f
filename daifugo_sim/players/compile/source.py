"""The syntax tree of a function, if its source can be found and is surely what it was made from."""

import ast
import functools
import inspect
import warnings
from collections.abc import Iterator
from types import CodeType

from daifugo_sim.loading.code import codes_in
from daifugo_sim.loading.texts import texts_of

FunctionNode = ast.FunctionDef | ast.Lambda


def _essence(code: CodeType) -> tuple[object, ...]:
    """What a function does, and where it stands, in a form that does not depend on its module.

    The bytecode will not do: how a call compiles depends on what the rest of the cell imports.
    """
    spans = {span for span in code.co_positions() if span[2] != span[3]}
    constants = [_essence(c) if isinstance(c, CodeType) else repr(c) for c in code.co_consts]
    return code.co_name, code.co_firstlineno, code.co_varnames, code.co_names, constants, spans


@functools.lru_cache(maxsize=64)
def _parsed(text: str) -> tuple[list[FunctionNode], list[CodeType]]:
    """The functions in a text, as syntax and as code."""
    try:
        with warnings.catch_warnings(action="ignore"):  # Python gave them when it ran the text
            tree = ast.parse(text)
            code = compile(tree, "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except (SyntaxError, ValueError):
        return [], []
    return [node for node in ast.walk(tree) if isinstance(node, FunctionNode)], [*codes_in(code)]


def _is_source_of(node: FunctionNode, code: CodeType) -> bool:
    """Whether a `def` or a lambda has the name and the place of a code object."""
    if isinstance(node, ast.FunctionDef):
        first = node.decorator_list[0].lineno if node.decorator_list else node.lineno
        return (node.name, first) == (code.co_name, code.co_firstlineno)
    body = node.body  # one line may have several lambdas, so look where the instructions stand
    start = body.lineno, body.col_offset
    end = body.end_lineno or 0, body.end_col_offset or 0
    places = [
        (line or 0, column or 0)
        for line, _, column, end_column in code.co_positions()
        if column != end_column
    ]
    is_inside = any(start <= place < end for place in places)
    return is_inside and ("<lambda>", node.lineno) == (code.co_name, code.co_firstlineno)


def syntax_of(code: CodeType) -> FunctionNode | None:
    """The tree from which this code was compiled. A file that was edited since does not count."""
    for text in sorted(texts_of(code.co_filename)):
        nodes, codes = _parsed(text)
        alike = (each for each in codes if each.co_firstlineno == code.co_firstlineno)
        if any(_essence(each) == _essence(code) for each in alike):
            inner_first = reversed(nodes)  # what is inside a lambda is inside any round it too
            return next((node for node in inner_first if _is_source_of(node, code)), None)
    return None


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """All of a function's body but what belongs to an inner function or a comprehension."""
    for child in ast.iter_child_nodes(node):
        if not (isinstance(node, ast.comprehension) and child is node.target):
            yield child
            if not isinstance(child, FunctionNode | ast.ClassDef):
                yield from _own_nodes(child)


@functools.lru_cache(maxsize=1024)
def locals_of(function: FunctionNode) -> list[str]:
    """The names that a function binds, its parameters among them."""
    names, outer = list[str | None](), set[str]()
    for node in _own_nodes(function):
        match node:
            case ast.Name(name, ast.Store()) | ast.arg(name) | ast.FunctionDef(name):
                names.append(name)
            case ast.ExceptHandler() | ast.MatchAs() | ast.ClassDef():
                names.append(node.name)
            case ast.alias():
                names.append(node.asname or node.name.partition(".")[0])
            case ast.Nonlocal() | ast.Global():
                outer.update(node.names)
    return [name for name in dict.fromkeys(names) if name and name not in outer]


@functools.lru_cache(maxsize=1024)
def is_generator(function: FunctionNode) -> bool:
    """Whether a function yields."""
    return any(isinstance(node, ast.Yield | ast.YieldFrom) for node in _own_nodes(function))


def signature_of(
    function: FunctionNode, defaults: tuple[object, ...], named: dict[str, object]
) -> inspect.Signature:
    """A function's signature, with these defaults for its last and its keyword-only parameters."""
    given, parameter = function.args, inspect.Parameter
    placed = [each.arg for each in (*given.posonlyargs, *given.args)]
    values = dict(zip(placed[::-1], defaults[::-1], strict=False)) | named
    kinds = {
        parameter.POSITIONAL_ONLY: given.posonlyargs,
        parameter.POSITIONAL_OR_KEYWORD: given.args,
        parameter.VAR_POSITIONAL: [given.vararg] if given.vararg else [],
        parameter.KEYWORD_ONLY: given.kwonlyargs,
        parameter.VAR_KEYWORD: [given.kwarg] if given.kwarg else [],
    }
    return inspect.Signature(
        [
            parameter(each.arg, kind, default=values.get(each.arg, parameter.empty))
            for kind, arguments in kinds.items()
            for each in arguments
        ]
    )
