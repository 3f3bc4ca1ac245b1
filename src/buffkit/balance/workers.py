"""Where batches are played: in this process, or in a pool of others. `cluster` has the third way."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from itertools import islice
from multiprocessing import connection
from multiprocessing.process import BaseProcess
from typing import Any

from buffkit.balance.jobs import BATCH, Batch, Job
from buffkit.balance.packing import HostModule, Packer, play_packed
from buffkit.balance.results import SimulationError

# Windows can wait on no more.
_MOST_WORKERS = 61 if sys.platform == "win32" else 4096
# Enough to keep every worker busy while the oldest batch is still being played.
AHEAD_FOR_EACH_WORKER = 4


class Engine:
    """The base class plays each batch when it is waited for. `ahead` is how many batches it can use at once."""

    ahead = 1

    def submit(self, job: Job, start: int, stop: int) -> Callable[[], Batch]:
        """Returns the function that waits for the batch."""
        return partial(job.play, start, stop)

    def play(self, wishes: Iterable[tuple[Job, range]]) -> Iterator[tuple[Job, Batch]]:
        """Play these runs of these jobs. The batches come in order, whichever is finished first."""
        batches = ((job, at, min(at + BATCH, runs.stop)) for job, runs in wishes for at in runs[::BATCH])
        waiting: deque[tuple[Job, Callable[[], Batch]]] = deque()
        while True:
            for job, start, stop in islice(batches, max(0, self.ahead - len(waiting))):
                waiting.append((job, self.submit(job, start, stop)))
            if not waiting:
                return
            job, wait_for_it = waiting.popleft()
            yield job, wait_for_it()

    def close(self) -> None:
        """Give up what is not done, at once."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Put off Ctrl-C until the end of something that must not be left half done."""
    if threading.current_thread() is not threading.main_thread() or not callable(signal.getsignal(signal.SIGINT)):
        yield
        return
    held: list[int] = []
    former = signal.signal(signal.SIGINT, lambda number, frame: held.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, former)
    if held:
        signal.raise_signal(signal.SIGINT)


@contextmanager
def _blocking_ctrl_c() -> Iterator[None]:
    """A process that is started within this inherits the mask, and so does not hear Ctrl-C even while it starts."""
    if sys.platform == "win32":
        yield
        return
    former = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, former)


def _become_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # What the host's code prints must not get into the result.
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    threading.Thread(target=_leave_with_parent, daemon=True).start()


def _leave_with_parent() -> None:
    parent = multiprocessing.parent_process()
    if parent is not None:
        parent.join()
        os._exit(1)


def worker_failure(error: BaseException) -> SimulationError:
    return SimulationError(f"a worker could not play its runs: {type(error).__name__}: {error}")


class Pool(Engine):
    def __init__(self, host: HostModule | None, workers: int) -> None:
        self.packer = Packer(host)
        count = min(workers, _MOST_WORKERS)
        self.ahead = AHEAD_FOR_EACH_WORKER * count
        # Not forked: the host may have threads, and so has the progress bar.
        self.executor = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _become_worker)

    def submit(self, job: Job, start: int, stop: int) -> Callable[[], Batch]:
        packed = self.packer.pack(job)
        with self.explaining(), uninterrupted(), _blocking_ctrl_c():
            return partial(self.wait, self.executor.submit(play_packed, packed, start, stop))

    def wait(self, future: Future[Batch]) -> Batch:
        with self.explaining():
            while not wait([future], 0.25).done:
                # The executor misses a worker that dies half way through sending its result.
                if connection.wait([process.sentinel for process in self.processes()], 0):
                    raise BrokenProcessPool
            return future.result()

    def processes(self) -> list[BaseProcess]:
        # Before Python 3.14 there is no public way to stop a worker in the middle of its task.
        return list((self.executor._processes or {}).values())

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except BrokenProcessPool as error:
            raise SimulationError(
                "a worker process died: it was killed, ran out of memory, or the host's code crashed it"
            ) from error
        except (Exception, SystemExit) as error:
            raise worker_failure(error) from error

    def close(self) -> None:
        for process in self.processes():
            process.kill()
        # Or the executor would wait for the rest of a result that was being sent.
        results: Any = self.executor._result_queue
        results._writer.close()
        self.executor.shutdown()
