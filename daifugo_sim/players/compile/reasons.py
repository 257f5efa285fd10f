"""numba's pages of error, cut down to the cause and what to write instead."""

import re

from daifugo_sim.errors import unknown
from daifugo_sim.helpers.states import STATE_NAMES
from daifugo_sim.view.rules_in_force import FIELDS
from daifugo_sim.view.view import VIEW_NAMES

CHANGES_A_GLOBAL = "it changes something that outlives the decision; use view.memory, or a copy"
CHANGES_THE_VIEW = "the view is read-only; keep notes in view.memory"
CHANGES_A_STATE = "only state.play changes a state; keep notes beside it"
CHANGES_AN_ITEM = "an object in a list cannot be changed; put a new one in its place"
IMPORTS = "it imports; do that at the top of the file"
NEEDS_SOURCE = "this compiles only from source, and none was found; put the function in a file"
RECURSION = "it calls itself, and compiled recursion can overflow the stack; use a loop"

# numba compiles these with no bounds check, so a slip would crash. Each has a safe stand-in.
UNCHECKED = {
    name: f"numba does not check the indices of {name}; use {other}"
    for name, other in {
        "flat": ".ravel()",
        "take_along_axis": "np.take",
        "as_strided": "slices",
    }.items()
}

_NOT_A_VIEW = "a state is no view; use state.view() where one is wanted"
_OUTSIDE = "work it out outside the function, or with loops"

# The first of these that is found anywhere in numba's message gives the reason.
_REASONS = [
    (r"Undecided type|Cannot infer the type", ""),  # the result of some other error
    (r"(it returns .*)", r"\1"),
    (r"bad card text: (.*)", r"\1"),
    (r"(in compiled code, .*)", r"\1"),
    (
        r"setitem\((?:readonly|\w*Tuple|constant)|(append|drop_last)\(constant",
        CHANGES_A_GLOBAL,
    ),
    (r"Cannot resolve setattr: \((?!Record|instance)", ""),  # `inference` says why
    (r"(?:Untyped global|NameError:) name '_?(\w+)'", rf"compiled code cannot use \1; {_OUTSIDE}"),
    (
        r"Cannot unify (\S+?)(?:\(.*)? and (\S+?)(?:\(.*)? for",
        r"one variable or list holds both \1 and \2; keep to one type, or use two names",
    ),
    (r"Unknown attribute '(\w+)' of type int64", r"an integer has no .\1; see ds.size and its kin"),
    (
        r"Unknown attribute '(index|reverse)' of type array|>>> (append|drop_last)\(array",
        r"an array, such as `moves`, lacks a list's methods; make a list of it first",
    ),
    (r"Unknown attribute '(\w+)' of type (\w+)", rf"a compiled \2 has no .\1; {_OUTSIDE}"),
    (
        r"getiter with parameters \(int64\)|>>> (len|contains|getitem)\(int64",
        "a hand or a move is one integer, not a list; see ds.size, ds.count_rank and their kin",
    ),
    (r">>> _?present\(none", "this is always None here"),
    (r">>> getitem\(.*, float64\)", "an index must be a whole number; use // or int()"),
    (
        r"getiter with parameters \(\w*Tuple|>>> getitem\(\w*Tuple",
        "this tuple's items are of different types; unpack it",
    ),
    (r">>> \w+\(.*BoundFunction.*?'(random\w*)'", r"this is a method; call it, as in view.\1()"),
    (r">>> \w+\(.*BoundFunction.*?StateType'>, '(\w+)'", r"call this method, as in state.\1()"),
    (r"'BoundFunction' object has no attribute", "a method is not called here, as in state.view()"),
    (r">>> play\(State of", "state.play takes one of state.moves(), and no text"),
    (r">>> (?!len|getitem|eq|ne|bool)\w+\(State of", _NOT_A_VIEW),
    (r">>> imagine\(View of", "imagine takes a view, and one row of ds.sample_worlds"),
    (r"argument: 'indval2'|yield in a closure|Cannot capture|unsupported opcode", NEEDS_SOURCE),
    (r"argument: '_(view|moves)'", "a strategy must be called with both the view and the moves"),
    (r"(missing a required argument.*|too many positional arguments|got an unexpected .*)", r"\1"),
    (r">>> (.*)", rf"numba has no \1; {_OUTSIDE}"),
    (r"^(?!Failed in )\s*(\S.*?)[. ]*(Raised from .*)?$", r"\1"),
]


def reason_for(message: str) -> str:
    """What an error of numba's means for the author. It is empty if it follows from another."""
    message = re.sub(r"\x1b\[[\d;]*m", "", message)
    if missing := re.search(r"Unknown attribute '(\w+)' of type Rules", message):
        return str(unknown("field of view.rules", missing[1], FIELDS))
    if missing := re.search(r"Unknown attribute '(\w+)' of type View", message):
        return str(unknown("view attribute", missing[1], VIEW_NAMES))
    if missing := re.search(r"Unknown attribute '(\w+)' of type State of", message):
        if missing[1] in VIEW_NAMES:
            return _NOT_A_VIEW
        return str(unknown("state attribute", missing[1], STATE_NAMES))
    found = ((re.search(pattern, message, re.M), words) for pattern, words in _REASONS)
    return next(
        (match.expand(words)[:300] for match, words in found if match), "numba gave no reason"
    )
