"""Playing chunks on a Dask cluster."""

import concurrent.futures
import functools
import logging
import math
import sys
import threading
import time
from collections.abc import Callable, Sequence
from typing import Any

from daifugo_sim.errors import InputError, RunError, WrongType, import_extra
from daifugo_sim.game.game import StrategyError
from daifugo_sim.jit.cache import source_digest
from daifugo_sim.loops.plan import Plan
from daifugo_sim.run.pools import Job, Pending, Pool
from daifugo_sim.run.worker import pack
from daifugo_sim.version import __version__

_CONNECT_SECONDS = 5
_WORKER_SECONDS = 5
_PATIENCE_SECONDS = 5
_SHORT_RUN_SECONDS = 2
_GROWTH = 2  # by which a full backlog asks an adaptive cluster to multiply its workers

log = logging.getLogger("daifugo_sim")


def version() -> str:
    """This copy of the package. Two with one number but other sources could play other games."""
    return f"{__version__} ({source_digest('daifugo_sim')[:8]})"


def _task(wanted: str) -> Callable[..., Any]:
    """What a worker runs. Being nested, it travels whole, and so runs where our package is not."""

    def daifugo(*chunk: Any) -> Any:
        try:
            from daifugo_sim.run import cluster, worker

            found = f"daifugo-sim {cluster.version()}"
        except ImportError as error:
            found = f"no working daifugo-sim ({error})"
        if found != f"daifugo-sim {wanted}":
            return f"A worker has {found}, and this is {wanted}. Install the same version on all."
        return worker.run_packed(*chunk) if chunk else None

    return daifugo


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """False for the harmless traceback that Dask logs when a waiting client is closed."""
    return not (record.exc_info and type(record.exc_info[1]).__name__ == "AllExit")


def _target_seconds(client: Any) -> float:
    """How much waiting work for each thread an adaptive cluster aims at."""
    import dask.config
    import dask.utils

    chosen = getattr(getattr(client.cluster, "_adaptive", None), "target_duration", None)
    usual = dask.config.get("distributed.adaptive.target-duration")
    return float(dask.utils.parse_timedelta(chosen or usual))


class Cluster(Pool):
    """A scheduler's workers, by its address or through a client that stays the caller's."""

    chunk_seconds = 0.5
    chunk_hands = 1 << 21

    def __init__(self, scheduler: Any, plans: Sequence[Plan]) -> None:
        self._dask = import_extra("distributed", "cluster")
        self._plans, self._task = plans, _task(version())
        self._owns_client = not isinstance(scheduler, self._dask.Client)
        self._client = self._connect(scheduler) if self._owns_client else scheduler
        self._sent: tuple[Job, Any] | None = None
        self._in_flight: set[Any] = set()
        self._checked: set[str] = set()  # the workers' addresses
        self._threads = 1  # of all the workers, when they were last counted
        self._counted_at = -1.0
        self._first_result_at = 0.0
        self._target_seconds = _target_seconds(self._client)
        try:
            self._check_workers()
        except BaseException:
            self.close()
            raise

    def _connect(self, address: Any) -> Any:
        if not isinstance(address, str):
            kind = type(address).__name__
            raise WrongType(f"scheduler must be an address or a distributed.Client, not {kind}.")
        terms = {"timeout": _CONNECT_SECONDS, "set_as_default": False}
        attempt = concurrent.futures.Future[Any]()

        def connect() -> None:
            try:
                attempt.set_result(self._dask.Client(address or "?", **terms))
            except Exception as error:
                attempt.set_exception(error)

        # Dask's own timeout never fires on a port that takes the call and then says nothing.
        threading.Thread(target=connect, daemon=True).start()
        try:
            return attempt.result(_CONNECT_SECONDS)
        except (OSError, ValueError, TypeError):  # TimeoutError is an OSError
            attempt.add_done_callback(lambda late: late.exception() or late.result().close())
            raise InputError(
                f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, and "
                "give its address, such as tcp://127.0.0.1:8786."
            ) from None

    def _check_workers(self) -> None:
        """Refuse a cluster with no workers, or with another version of Python or of ours."""
        if self._client.status != "running":
            raise InputError("That Dask client is closed. Make a new one.")
        if not self._client.nthreads():
            self._wait_for_a_worker()
        if complaint := self._other_python():  # first, since our own check could crash that one
            raise InputError(complaint)
        for complaint in self._client.run(self._task, on_error="ignore").values():
            if complaint:
                raise InputError(complaint)

    def _expects_workers(self) -> bool:
        """Whether something starts workers: as they are needed, or from a batch system's queue."""
        if (manager := self._client.cluster) is not None:
            return bool(getattr(manager, "_adaptive", None) or getattr(manager, "plan", None))
        return self._client.get_metadata(["cluster-manager-info"], None) is not None

    def _wait_for_a_worker(self) -> None:
        self._in_flight.add(self._client.submit(int, pure=False))  # work wakes an adaptive cluster
        try:
            self._client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except TimeoutError:
            if not self._expects_workers():
                fix = f"Start some with `dask worker {self._client.scheduler.address}`."
                raise InputError(f"The scheduler has no workers. {fix}") from None
            log.warning("Waiting for the cluster to start a worker; Ctrl-C stops.")
            self._client.wait_for_workers(1)

    def _other_python(self) -> str | None:
        """A complaint if a worker or the scheduler has another version of Python than ours."""
        versions, ours = self._client.get_versions(), "{}.{}".format(*sys.version_info)
        self._checked = set(versions["workers"])
        workers = [("A worker", each) for each in versions["workers"].values()]
        for who, each in [*workers, ("The scheduler", versions["scheduler"])]:
            if (theirs := ".".join(each["host"]["python"].split(".")[:2])) != ours:
                return f"{who} has Python {theirs}, and this is {ours}. Use the same on all."
        return None

    def _count_threads(self) -> int:
        """How many threads the workers have now. Any new worker's Python is checked."""
        try:
            threads = self._client.nthreads()
            complaint = self._other_python() if threads.keys() - self._checked else None
        except Exception as error:
            raise self.failure(error) from error
        if complaint:
            raise RunError(complaint)
        return sum(threads.values())

    def failure(self, error: BaseException) -> RunError:
        """The error for a cluster that has let us down."""
        if isinstance(error, self._dask.KilledWorker):
            return RunError("Several workers died on the same matches. Their logs will say why.")
        is_cut_off = isinstance(error, OSError | concurrent.futures.CancelledError)
        if is_cut_off or self._client.status != "running":
            return RunError("The connection to the scheduler was lost.")
        return RunError(f"A worker failed: {type(error).__name__}: {error}")

    def window(self) -> int:
        if time.monotonic() > self._counted_at + 1:  # workers come and go
            self._threads, self._counted_at = self._count_threads(), time.monotonic()
            # Hold a run to 100 chunks a second, unless an accident would then lose too much.
            self.chunk_seconds = min(max(0.5, self._threads / 100), 2)
        return 3 * self._threads + 2

    def backlog(self) -> int:
        """Dask adds workers only while each thread has over `target-duration` of work waiting.

        There is no telling from here whether it would, so a run queues more the longer it lasts.
        """
        lasted = time.monotonic() - (self._first_result_at or math.inf) - _SHORT_RUN_SECONDS
        seconds = min(max(0, 4 * lasted), _GROWTH * self._target_seconds)
        return int(self._threads * seconds / self.chunk_seconds)

    def submit(self, job: Job, first: int, stop: int) -> Pending:
        if self._sent is None or self._sent[0] is not job:
            # As a task and not as scattered data, it outlives the worker that holds it.
            self._sent = job, self._client.submit(bytes, pack(job, self._plans), pure=False)
        # Dask runs the newest first of tasks sent close together, but we wait for the oldest.
        chunk = self._sent[1], first, stop
        future = self._client.submit(self._task, *chunk, pure=False, fifo_timeout=0)
        self._in_flight.add(future)
        return _Remote(functools.partial(self._wait, future, job, first, stop))

    def _wait(self, future: Any, job: Job, first: int, stop: int) -> tuple[Any, float]:
        """A chunk's result and its seconds, however long the cluster is without workers."""
        warned = False
        while True:
            try:
                result = future.result(_PATIENCE_SECONDS)
                break
            except TimeoutError:
                if not warned and (warned := not self._count_threads()):
                    log.warning("All the workers have gone. Waiting for more; Ctrl-C stops.")
            except StrategyError:
                job(first, stop)  # the same failure here can quote the user's file
                raise
            except (Exception, concurrent.futures.CancelledError) as error:
                raise self.failure(error) from error
        self._in_flight.remove(future)
        self._first_result_at = self._first_result_at or time.monotonic()
        if isinstance(result, str):  # from a worker that joined late, or its child process
            raise RunError(result)
        return result[0], result[1]

    def close(self) -> None:
        if self._owns_client:
            logging.getLogger("asyncio").addFilter(_is_worth_logging)
            self._client.close(timeout=2)
        for future in self._in_flight:
            future.release()
        self._sent = None


class _Remote:
    """A chunk that is `Pending` on the cluster."""

    def __init__(self, wait: Callable[[], tuple[Any, float]]) -> None:
        self._wait = wait

    def result(self) -> tuple[Any, float]:
        return self._wait()
