"""Small faults in a source file, and how one is put into a running process."""

import ast
import gc
import sys
from pathlib import Path
from types import CodeType, FunctionType
from typing import NamedTuple

_PAIRS = [
    (ast.Eq, ast.NotEq),
    (ast.Is, ast.IsNot),
    (ast.In, ast.NotIn),
    (ast.Lt, ast.LtE),
    (ast.Gt, ast.GtE),
    (ast.And, ast.Or),
    (ast.Add, ast.Sub),
    (ast.BitAnd, ast.BitOr),
]
_OTHER = dict(_PAIRS) | {second: first for first, second in _PAIRS}
_REMOVABLE = (ast.Expr, ast.AugAssign, ast.Raise, ast.Continue, ast.Break)


class Mutant(NamedTuple):
    path: str
    statement: ast.stmt
    node: ast.AST
    replacement: ast.AST
    at_import: bool

    def __str__(self):
        was, now = (ast.unparse(node) for node in (self.node, self.replacement))
        return f"{self.path}:{self.node.lineno}:{self.node.col_offset}  {was}  ->  {now}"


def mutants_in(path):
    """Function bodies and module constants. Strings, signatures and class bodies stay."""
    for top in ast.parse(Path(path).read_text()).body:
        for part in top.body if isinstance(top, ast.ClassDef) else [top]:
            if isinstance(part, ast.FunctionDef):
                for statement in part.body:
                    yield from _within(path, statement, statement, at_import=False)
        if isinstance(top, ast.Assign):
            yield from _within(path, top, top.value, at_import=True)


def _within(path, statement, node, at_import):
    if isinstance(node, ast.stmt):
        statement = node
    for replacement in _replacements(node):
        yield Mutant(path, statement, node, replacement, at_import)
    if isinstance(node, ast.If | ast.IfExp | ast.While):
        yield Mutant(path, statement, node.test, ast.UnaryOp(ast.Not(), node.test), at_import)
    for field, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            is_code = isinstance(child, ast.AST) and not isinstance(child, ast.JoinedStr)
            if is_code and field not in ("annotation", "returns"):
                yield from _within(path, statement, child, at_import)


def _replacements(node):
    match node:
        case ast.Compare(left, operators, rights):
            for at, operator in enumerate(operators):
                changed = [*operators[:at], _OTHER[type(operator)](), *operators[at + 1 :]]
                yield ast.Compare(left, changed, rights)
        case ast.BoolOp(operator, values):
            yield ast.BoolOp(_OTHER[type(operator)](), values)
            for dropped in values:
                rest = [value for value in values if value is not dropped]
                yield ast.BoolOp(operator, rest) if rest[1:] else rest[0]
        case ast.BinOp(left, operator, right) if type(operator) in _OTHER:
            yield ast.BinOp(left, _OTHER[type(operator)](), right)
        case ast.UnaryOp(ast.Not(), operand):
            yield operand
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value) | float(value)):
            yield ast.Constant(value + 1)
        case _ if isinstance(node, _REMOVABLE) and not _is_docstring(node):
            yield ast.Pass()


def _is_docstring(node):
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _place(node):
    return type(node), *(getattr(node, name, None) for name in node._attributes)


def install(mutant):
    """Changes the loaded module for good, so call it in a forked process."""

    class Swap(ast.NodeTransformer):
        def visit(self, node):
            if _place(node) == _place(mutant.node):
                return ast.copy_location(mutant.replacement, node)
            return self.generic_visit(node)

    module = sys.modules[module_name(mutant.path)]
    source = Path(mutant.path).read_text()
    tree = ast.Module([mutant.statement], []) if mutant.at_import else ast.parse(source)
    code = compile(ast.fix_missing_locations(Swap().visit(tree)), module.__file__, "exec")
    if mutant.at_import:
        _rebind(module, ast.unparse(mutant.statement.targets[0]), code)
        return
    bodies = {(body.co_qualname, body.co_firstlineno): body for body in _bodies(code)}
    # The test run freezes what it has imported, which hides it from the search below.
    gc.unfreeze()
    for function in gc.get_referrers(vars(module)):
        if isinstance(function, FunctionType):
            old = function.__code__
            function.__code__ = bodies.get((old.co_qualname, old.co_firstlineno), old)


def module_name(path):
    return "signoff." + path.removesuffix(".py").replace("/", ".")


def _rebind(module, name, assignment):
    """Source that imported the constant sees the new value too. Tests keep the old one."""
    old = getattr(module, name)
    exec(assignment, vars(module))
    for other_name, other in list(sys.modules.items()):
        if other_name.startswith("signoff.") and vars(other).get(name) is old:
            setattr(other, name, getattr(module, name))


def _bodies(code):
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _bodies(constant)
