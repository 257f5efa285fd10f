"""Finding the tests of one bit, such as `cards >> place & 1`, by which people go through cards."""

import ast


def word_tested(condition: ast.expr, place: str) -> ast.expr | None:
    """The part of a condition that must have the bit at `place` set, or else the condition fails.

    It is the first thing that the condition reads, but for `place`.
    """
    match condition:
        case ast.BoolOp(ast.And(), [first, *_]):
            return word_tested(first, place)
        case ast.Compare(left, [ast.NotEq() | ast.Gt()], [ast.Constant(0)]):
            return _word_masked(left, place)
        case ast.Compare(left, [ast.Eq()], [ast.Constant(1)]):
            return _word_masked(left, place)
    return _word_masked(condition, place)


def _word_masked(node: ast.expr, place: str) -> ast.expr | None:
    """The `word` in `word >> place & 1` or `word & 1 << place`, with the `&` either way round."""
    if not (isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitAnd)):
        return None
    for shift, other in ((node.left, node.right), (node.right, node.left)):
        if isinstance(shift, ast.BinOp) and ast.unparse(shift.right) == place:
            if isinstance(shift.op, ast.RShift) and ast.unparse(other) == "1":
                return shift.left
            if isinstance(shift.op, ast.LShift) and ast.unparse(shift.left) == "1":
                return other
    return None
