"""Each piece of ordinary Python compiles, and gives what Python gives."""

import pytest

from daifugo_sim.players.compile.kernels import next_set_bit
from daifugo_sim.players.compile.translate.flow import Flow
from tests.players.compile.programs import assert_alike, function_of, noting

EXPRESSIONS = {
    "keys": """
        [min(moves, key=lambda m: ds.strength(m, view.inverted)), max(moves, key=ds.size)]
        [min(n, k, 7), max([k, 2.5]), min((r for r in ranks if r > 10), default=-1)]
        [max(range(n), key=ranks.__getitem__), max(ranks, key=ranks.count)]
        sorted(moves, key=ds.size) + sorted(moves, key=lambda m: -ds.rank(m) // 3, reverse=True)
        [m for _, m in sorted(zip(sizes, moves), key=operator.itemgetter(0))]
        sorted(range(k * 9), key=lambda i: i % 5)
        sorted(moves, key=functools.cmp_to_key(lambda a, b: ds.size(b) - ds.size(a)))
        [max(moves, key=functools.cmp_to_key(lambda a, b: ds.size(a) - ds.size(b)))]
        heapq.nlargest(2, moves, key=ds.size) + heapq.nsmallest(3, ranks)
        [bisect.bisect(sorted(ranks), 5), bisect.bisect_left(HIGH, k)]
    """,
    "iterators": """
        [any(r > 9 for r in ranks), all(map(ds.has_joker, moves)), sum(s for s in sizes)]
        [next(filter(ds.has_eight, moves), -1), next(iter(ranks)), next(reversed(moves))]
        [*reversed(range(2, k, 3)), *filter(None, ranks), *map(max, ranks, sizes)]
        (i * r + s for i, (r, s) in enumerate(zip(ranks, (s + 1 for s in sizes)), 2))
        [y for r in ranks if (y := r * 2) > 4 for _ in range(r % 3)]
        [any(view.random() < 0.3 for _ in ranks), next(view.random_below(9) for _ in ranks)]
        [a + b for a, b in zip(STOPS, (view.random_below(9) for _ in ranks))]
        [next(12 // (3 - i) for i in range(9) if i > 1), 0 <= k < n <= 9, k not in (1, 2, n)]
        [functools.reduce(operator.xor, ranks), functools.reduce(lambda a, b: a - b, sizes, k)]
    """,
    "itertools": """
        itertools.chain(ranks, moves, itertools.chain.from_iterable(RAGGED))
        [*itertools.accumulate(ranks), *itertools.accumulate(sizes, max, initial=2)]
        [*itertools.islice(itertools.count(k, 2), 1, 8, 3)]
        itertools.islice(itertools.cycle(ranks), 9)
        [*itertools.takewhile(lambda r: r < 6, ranks), *itertools.dropwhile(lambda r: r < 6, ranks)]
        [a - b for a, b in itertools.pairwise(ranks)] + [*itertools.repeat(k, n % 3)]
        [key * len(list(group)) for key, group in itertools.groupby(moves, ds.size)]
        [a * b for a, b in itertools.product(ranks[:3], HIGH)]
        [a - b for a, b in itertools.combinations(ranks[:5], 2)]
        [sum(each) - each[0] for each in itertools.permutations(ranks[:3])]
        [sum(each) for each in itertools.combinations(ranks[:5], k % 4)]
        [*itertools.compress(ranks, sizes), *itertools.starmap(min, [(k, 3), (n, 4)])]
    """,
    "constant lists": """
        STOPS + HIGH + ranks + HIGH * 2 + HIGH[1:] + list(HIGH[::-1])
        [ds.rank(m) in STOPS + HIGH for m in moves]
        [HIGH == [11, k], STOPS != HIGH, HIGH < ranks, len(HIGH), HIGH.index(12)]
        [bool(RAGGED[k % 3]), k / 2 in STOPS, k / 2 in ranks, *HIGH.copy()]
        [WEIGHTS[k % 3], GRID[k % 2][n % 2], len(RAGGED[n % 3]), len(NAMES[k % 3])]
        (HIGH if k % 2 else ranks)[::-1]
        [r for r in ranks if r > 9] or moves
        (WEIGHTS * ARRAY).tolist() + ARRAY[[0, 2]].tolist()
        [(1, 0.5, 2)[k % 3], view.counts.index(min(view.counts)), view.counts.count(0)]
    """,
    "dicts and sets": """
        [WORTH.get(r, -1) for r in ranks] + [WORTH[5], k in WORTH, BY_NAME[NAMES[k % 2]]]
        [a * b for a, b in Counter(ranks).most_common()]
        [Counter(sizes)[9], Counter(sizes).total()]
        (Counter(ranks) - Counter(sizes) + Counter(HIGH) | Counter(STOPS)).elements()
        [a - b for a, b in {r: s for r, s in zip(ranks, sizes)}.items()]
        [max(WORTH, key=WORTH.get), *dict.fromkeys(ranks), *(WORTH | {k: 1}).values()]
        sorted(set(ranks) & RANKS | set(sizes) - {1} ^ {k})
        [len({*ranks}), {1} <= set(sizes), set(ranks) == {0}, RANKS.isdisjoint(ranks), k in RANKS]
        [*RANKS, *{s for s in sizes if s < 8}, *{7 - r % 8 for r in ranks}, *{k / 2}, *{k + 8}]
        [max(({"rank": ds.rank(m), "move": m} for m in moves), key=lambda row: row["rank"])["move"]]
    """,
    "numbers": """
        [math.comb(k, n), math.perm(k, 2), math.factorial(k), math.isqrt(k), math.prod(sizes[-3:])]
        [math.log(k + 1, 2), math.dist((k, 1), (n, 2)), math.isclose(k, n), math.fsum(ranks)]
        [statistics.mean(ranks), statistics.median(ranks), statistics.mode(sizes)]
        [statistics.pstdev(ranks), statistics.variance(sizes), statistics.median_low(ranks)]
        [view.hand.bit_count(), view.hand.bit_length(), bin(view.unseen).count("1"), *divmod(-k, 3)]
        [2**-k, k**2, -k // 3, -k % 3, round(k / 2), int(-k / 2), math.floor(-k / 3), abs(k - n)]
        [ds.has_joker(m) + ds.has_eight(m) + ds.is_group(m) for m in moves] + [(k > 1) + (n > 1)]
    """,
    "bits": """
        [bit // 4 for bit in range(53) if view.hand & (1 << bit)]
        [bit for bit in range(7, 40) if view.unseen >> bit & 1 == 1 and view.random_below(2)]
        [bit for m in (-k, moves[-1], 0) for bit in range(63) if 1 << bit & m != 0]
        [bit for bit in range(12) if k >> bit & 1 == 0] + [b for b in range(12) if b >> b & 1]
        [bit for bit in range(20) if n >> bit & 1 or bit > k]
    """,
    "numpy": """
        np.array([[r, s, r > s] for r, s in zip(ranks, sizes)], dtype=float) @ ARRAY
        np.argsort(sizes, kind="stable").tolist() + np.lexsort((ranks, sizes)).tolist()
        np.array(GRID).max(axis=0).tolist() + np.argmin([ranks, sizes], axis=1).tolist()
        [np.mean(ranks), np.argmax(sizes), np.std(ranks, ddof=1), np.dot(ranks, sizes)]
        np.array([[r] * 3 for r in ranks]).sum(axis=1).tolist() + np.isin(GRID, ranks)[1].tolist()
        np.isin(ranks, HIGH).tolist() + np.concatenate([ranks, HIGH]).clip(2, 9).tolist()
    """,
    "chance": """
        [random.choice(ranks), random.randint(1, k), random.randrange(1), random.uniform(1, k)]
        random.choices(ranks, k=2) + random.choices(ranks, [s + 1 for s in sizes], k=2)
        random.sample(ranks, 2) + random.sample(range(99), k) + [random.getrandbits(9)]
        [np.random.choice(moves), np.random.choice(3, p=[0.2, 0.3, 0.5]), np.random.randint(1)]
        np.random.choice(moves, 2, replace=False).tolist() + np.random.choice(n, 2).tolist()
        [np.random.random(), np.random.normal(), np.random.randn(), np.random.exponential()]
        [np.random.poisson(k + 0.5), np.random.gumbel(0.0, 1.0), np.random.uniform(0, k)]
        [random.betavariate(2.0, 3.0), random.expovariate(2.0), random.triangular(0.0, 9.0, 3.0)]
    """,
}


@pytest.mark.parametrize("topic", EXPRESSIONS)
def test_expressions(topic, tmp_path):
    lines = [line.strip() for line in EXPRESSIONS[topic].strip().splitlines()]
    assert_alike(function_of(tmp_path, noting(lines)), lines)


def test_statements(tmp_path):
    body = """
        first, *rest = ranks
        *_, (last, move) = sorted(zip(sizes, moves))
        note(view, 0, [first, last, move, *rest])
        lows, highs = zip(*[(r, r / 2) for r in ranks])
        note(view, 7, [*lows, *highs])
        scores, groups, rows = [0] * 14, [[] for _ in range(3)], []
        for rank, move in zip(ranks, moves):
            scores[rank] += 0.5
            groups[rank % 3].append(move)
            rows.append([rank / 2, move])
        note(view, 1, scores + [len(group) for group in groups] + [max(rows)[1] % 99])
        ranks.insert(-1, k), ranks.remove(k), ranks.extend(r + 1 for r in sizes)
        del ranks[0]
        ranks += [ranks.pop(1)]
        ranks.sort(key=lambda rank: rank % 3, reverse=True)
        note(view, 2, ranks)
        window = []
        for move in moves:
            window.append(ds.rank_counts(move))
            if len(window) > 2:
                window.pop(0)
        note(view, 3, [row.argmax() for row in window])
        calls, best, pool = 0, None, moves
        def wanted(move, least=1):
            nonlocal calls
            calls += 1
            return ds.size(move) >= least
        for test in (wanted, lambda move: ds.rank(move) < k):
            pool = [move for move in pool if test(move)] or pool
        for move in pool:
            if best is None or (ds.size(move), -move) > best:
                best = ds.size(move), -move
        note(view, 4, [calls, *best, (min if view.inverted else max)(ranks)])
        for rank in ranks:
            if rank > 9:
                break
        else:
            rank = -1
        while (k := k - 3) > 0:
            match k % 4, view.table > 0:
                case (0 | 1, True):
                    rank += 1
                case (other, _) if other > 2:
                    rank *= other
        try:
            rank += WORTH[rank]
        except LookupError:
            rank -= 100
        note(view, 5, [rank])
        by_size, queue, heap = defaultdict(list), deque(maxlen=3), []
        for move in moves:
            by_size[ds.size(move)].append(move)
            queue.appendleft(move)
            heapq.heappush(heap, (-ds.size(move), move))
        del by_size[ds.size(moves[0])]
        note(view, 6, [*map(len, by_size.values()), *queue, heapq.heappop(heap)[1]])
    """
    assert_alike(function_of(tmp_path, body))


def test_a_loop_over_bits_skips_only_rounds_that_do_nothing(tmp_path, monkeypatch):
    head = """
        class Dice(NamedTuple):
            view: object
            @property
            def roll(self):
                return self.view.random_below(4096)
    """
    body = """
        cards, found = view.hand, []
        for bit in range(53):
            if cards >> bit & 1:
                found.append(bit)
                cards = cards ^ view.unseen if bit % 3 else cards >> 1
        for last in range(2, 30):
            if not view.hand & 1 << last:
                continue
            found.append(last)
        for other in range(12):
            if k >> other & 1:
                found.append(other)
            else:
                found.append(-1)
        dice = [Dice(view)][0]
        note(view, 0, [bit, last, *found, *(b for b in range(12) if dice.roll >> b & 1)])
    """
    lines, call = set(), Flow.call_numba

    def noting_skips(self, function, *arguments):
        if function is next_set_bit:
            lines.add(self.place.line)
        return call(self, function, *arguments)

    monkeypatch.setattr(Flow, "call_numba", noting_skips)
    assert_alike(function_of(tmp_path, body, head))
    assert len(lines) == 2


def test_an_array_made_of_an_array_is_a_copy(tmp_path):
    body = "a = np.array(ranks)\nb = np.array(a)\na[0] = 50\nnote(view, 0, b)"
    assert_alike(function_of(tmp_path, body))


def test_classes_and_generators(tmp_path):
    head = """
        class Mood(enum.IntEnum):
            CALM, WILD = 0, 1
        class Row(NamedTuple):
            size: float
            move: int = 0
            def doubled(self):
                return 2 * self.size
        @dataclass(frozen=True, order=True)
        class Card:
            rank: int
            _suit: int = 0
            @property
            def worth(self):
                return 4 * self.rank + self._suit
        @dataclass
        class Tally:
            seen: list = field(default_factory=list)
            total: int = 0
            def add(self, value):
                self.seen.append(value)
                self.total += value
        class Option:
            def __init__(self, rank):
                self.rank = rank
        class Rule:
            scale = 1
            def __init__(self, least):
                self.least = least
            def __call__(self, rank):
                return self.scale * (rank >= self.least)
        class Heavy(Rule):
            scale = 5
            def __call__(self, rank):
                return super().__call__(rank) + 1
        class Doubled:
            def __get__(self, owner, kind):
                return owner.stored + 1
            def __set__(self, owner, value):
                owner.stored = 2 * value
        class Agent:
            level = Doubled()
            def __init__(self, view):
                self.view, self.level = view, view.seat
            @functools.cached_property
            def luck(self):
                return self.view.random_below(99)
        RULES, TOP = {"a": Rule(3), "b": Heavy(7)}, Card(12, 3)
        def rising(values):
            highest = -1
            for value in values:
                if value > highest:
                    highest = value
                    yield value
        @functools.lru_cache(maxsize=None)
        def halved(value, times):
            return halved(value // 2, times - 1) if times else value
    """
    body = """
        rows = [*(Row(ds.size(m), m) for m in moves), Row(0.5)]
        note(view, 0, [row.doubled() + row[1] % 7 for row in sorted(rows)])
        cards = [Card(rank, size) for rank, size in zip(ranks, sizes)]
        note(view, 1, [max(cards).worth, TOP in cards, replace(TOP, rank=k).worth])
        tally = Tally()
        for rank in rising(ranks):
            tally.add(rank)
        note(view, 2, [tally.total, *tally.seen, halved(k * n, 2)])
        options = [Option(rank) for rank in ranks]
        note(view, 3, [options.index(options[-1]), min(options, key=lambda o: -o.rank).rank])
        note(view, 4, [rule(k) for rule in RULES.values()] + [RULES["a" if n % 2 else "b"](k)])
        note(view, 5, [Heavy(n)(k), Mood(k % 2) == Mood.WILD, Mood(n % 2).value])
        agent = Agent(view)
        agent.level += k
        note(view, 6, [agent.level, *(agent.luck for rank in ranks if rank > 8), agent.luck])
    """
    assert_alike(function_of(tmp_path, body, head))
