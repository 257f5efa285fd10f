"""Where numba would mean something else, compiled code gives Python's answer or gives up."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import daifugo_sim as ds
from tests.players.compile.programs import assert_alike, function_of, noting, outcomes

# Each differs in numba, at some of the decisions.
TRAPS = [
    "view.hand * view.unseen",
    "view.hand + 2**62 + 2**62 * (k % 2)",
    "-(2**62) - 2**62 - k",
    "1 << 8 * k",
    "view.hand >> 8 * k",
    "k ** (n + 12)",
    "2 ** (n - k)",
    "int(1e18 * k)",
    "math.sqrt(k - 7)",
    "math.log(k // 7)",
    "(k - 7.0) ** 0.5 > 0",
    "min(math.inf, moves[-1] + 1)",
    "[0.5, view.hand << 9 | 1, moves[-1]][2 - k % 2]",
    "(moves[0] > 0) + (moves[-1] > 0)",
    "(moves[0] < 0) + (moves[-1] > 0) + (k > 7)",
    "int(np.array(ranks, np.int8)[-1] * 20)",
    "int((np.array(ranks, np.uint8) - 1)[0])",
    "np.argsort(sizes)[0]",
    "list({*ranks})[0]",
    "len((ranks if k % 2 else np.array(ranks)) * 2)",
    "sorted([math.nan if r > 9 else -r for r in ranks])[-1] > -99",
]


def test_each_known_difference_is_caught_where_it_shows(tmp_path):
    cases = "\n".join(f"if which == {n}: note(view, 0, [{trap}])" for n, trap in enumerate(TRAPS))
    function = function_of(tmp_path, cases, parameters=", which=0")
    for which, trap in enumerate(TRAPS):
        assert assert_alike(function, [trap], may_give_up=True, which=which), trap


def test_a_name_with_no_value_yet_is_not_read_as_zero(tmp_path):
    function = function_of(tmp_path, "if k > 5: late = k\nnote(view, 0, [late])")
    failures = [pair for pair in outcomes(function) if isinstance(pair[0], UnboundLocalError)]
    assert failures
    assert all(isinstance(compiled, Exception) for _, compiled in failures)


def test_an_object_from_an_earlier_round_is_not_taken_for_this_rounds(tmp_path):
    body = """
        for move in moves:
            held = Counter([ds.size(move)])
            if move == moves[0]:
                first = held
        note(view, 0, first)
    """
    assert assert_alike(function_of(tmp_path, body), may_give_up=True)


def test_an_array_expression_is_worked_out_where_it_stands(tmp_path):
    body = "a = np.array(ranks)\nb = a + 1\na[0] = 50\nnote(view, 0, b * 2 - b.max())"
    assert_alike(function_of(tmp_path, body))


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        ("sorted(moves, key=lambda m: ds.size(m))", "only from source"),
        ("{*ranks}", "only from source"),
        ("[ds.rank_counts(m) for m in moves].pop(0)", "cannot safely move"),
    ],
)
def test_without_source_what_would_differ_is_refused(statement, reason):
    with pytest.raises(ds.InputError, match=reason):
        ds.Game(1).ask(ds.strategy(jit=True)(function_of(None, statement)))


def test_a_large_power_keeps_every_bit(tmp_path):
    assert_alike(
        function_of(tmp_path, "k = k % 5 - 9\nk **= 19\nnote(view, 0, [k, 3 ** (n % 6 + 34)])")
    )


def test_without_source_lists_and_integers_still_mean_what_they_should():
    function = function_of(None, "note(view, 0, STOPS + HIGH)\nnote(view, 1, [k**18])")
    assert 0 < assert_alike(function, may_give_up=True) < 40


def forms(*texts, **parts):
    """One of these texts, with each {name} in it drawn from that strategy."""

    def filled(text):
        needed = {name: part for name, part in parts.items() if f"{{{name}}}" in text}
        return st.fixed_dictionaries(needed).map(lambda drawn: f"({text.format(**drawn)})")

    return st.sampled_from(texts).flatmap(filled)


def numbers(depth, names=()):
    """Python for an integer. `x` and its like are the variables of the loops around it."""
    leaves = st.sampled_from([*names * 4, "k", "n", "0", "3", "-2", "view.hand", "moves[-1]"])
    if not depth:
        return leaves
    x, number = f"x{depth}", numbers(depth - 1, names)
    return forms(
        *("{a} + {b}", "{a} - {b}", "{a} * {b}", "{a} // ({b} or 5)", "{a} % 7", "{a} ^ {b}"),
        *("{a} << {b} % 9", "{a} or {b}", "{a} and {b}", "{a} if {a} < {b} else {b} * 2"),
        *("int({a} in {items})", "int({a} > 2) + ({b} > 2)", "view.random_below(5) + {a}"),
        *("sum({items})", "len(list({items}))", "min({a}, {b})", "next(iter({items}), {a})"),
        f"max({{items}}, key=lambda {x}: {{each}}, default={{a}})",
        f"min({{items}}, key=lambda {x}: ({{each}} % 2, {x} % 3), default=0)",
        f"int(any({{each}} > 3 for {x} in {{items}}))",
        "Counter({items})[{a}]",
        a=number,
        b=number,
        items=sequences(depth - 1, names),
        each=numbers(depth - 1, (*names, x)),
    )


def sequences(depth, names=()):
    """Python for integers to loop over, once."""
    leaves = st.sampled_from(["moves", "ranks", "sizes", "HIGH", "view.counts", "range(k)"])
    if not depth:
        return leaves
    x, items = f"x{depth}", sequences(depth - 1, names)
    return forms(
        f"{{each}} for {x} in {{items}}",
        f"[{x} for {x} in {{items}} if {{each}} % 2]",
        f"map(lambda {x}: {{each}}, {{items}})",
        f"filter(lambda {x}: {{each}} > 1, {{items}})",
        f"sorted({{items}}, key=lambda {x}: {{each}} % 3, reverse=k > 6)",
        "a - b for a, b in zip({items}, list({others}))",
        "list({items})[{number} % 3:] or list({others})",
        "list({items}) + STOPS",
        "reversed(list({items}))",
        "itertools.chain({items}, {others})",
        "itertools.islice({items}, 2)",
        "dict.fromkeys({items})",
        items=items,
        others=items,
        number=numbers(depth - 1, names),
        each=numbers(depth - 1, (*names, x)),
    )


@settings(max_examples=max(5, settings().max_examples // 20))
@given(st.lists(sequences(2) | numbers(2).map("[{}]".format), min_size=8, max_size=8, unique=True))
def test_drawn_programs_give_pythons_results(tmp_path_factory, expressions):
    cases = "\n".join(f"if which == {n}: {noting([each])}" for n, each in enumerate(expressions))
    function = function_of(tmp_path_factory.mktemp("drawn"), cases, parameters=", which=0")
    for which, expression in enumerate(expressions):
        assert_alike(function, [expression], may_give_up=True, which=which)
