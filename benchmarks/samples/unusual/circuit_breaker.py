"""Stop contesting tricks for a while after several plays in a row have been covered."""

import daifugo_sim as ds


class MemoryField:
    """Descriptor that persists an attribute in one slot of the seat's memory."""

    def __init__(self, slot):
        self.slot = slot

    def __get__(self, instance, owner=None):
        return int(instance.storage[self.slot])

    def __set__(self, instance, value):
        instance.storage[self.slot] = value


class CircuitBreaker:
    FAILURE_THRESHOLD = 4
    COOL_DOWN_TURNS = 1

    failures = MemoryField(0)
    cool_down = MemoryField(1)

    def __init__(self, storage):
        self.storage = storage

    def reset(self):
        self.failures = 0
        self.cool_down = 0

    def allow_request(self):
        if self.cool_down > 0:
            self.cool_down -= 1
            return False
        self.failures += 1
        if self.failures >= self.FAILURE_THRESHOLD:
            self.failures = 0
            self.cool_down = self.COOL_DOWN_TURNS
        return True


def play(view, moves):
    breaker = CircuitBreaker(view.memory)
    if view.table == ds.PASS:
        breaker.reset()
    elif ds.size(view.hand) > 4 and not breaker.allow_request():
        return ds.PASS
    return ds.greedy(view, moves)
