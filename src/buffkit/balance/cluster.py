"""Playing batches on a Dask cluster. Dask plays a lost worker's batches again, and each is taken in exactly once."""

from __future__ import annotations

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import partial
from typing import Any

from buffkit import limits
from buffkit.balance.jobs import Batch, Job
from buffkit.balance.optional_imports import needing
from buffkit.balance.packing import HostModule, pack, play_packed
from buffkit.balance.results import SimulationError
from buffkit.balance.workers import AHEAD_FOR_EACH_WORKER, Engine, worker_failure

with needing("cluster", "running on a cluster"):
    import cloudpickle  # type: ignore[import-untyped]
    import distributed

# Seconds between looks at whether the cluster is still there.
_SPELL = 1.0


class Cluster(Engine):
    """Dask's blocking client waits for ever on a peer that accepts a connection and says nothing. So this uses its
    asynchronous one, in a thread that can be given up on."""

    def __init__(self, job: Job, host: HostModule | None, address: str) -> None:
        packed = pack(job, host, cloudpickle.dumps)
        self.address = address
        self.client: Any = None
        self.runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        self.loop = self.runner.get_loop()
        self.thread = threading.Thread(target=self.run_loop, daemon=True)
        self.thread.start()
        self.staffed = time.monotonic()
        try:
            self.ask(partial(self.connect, packed), f"cannot reach a Dask scheduler at {address}")
            self.look()
        except BaseException:
            self.close()
            raise

    def run_loop(self) -> None:
        with self.runner:
            self.loop.run_forever()

    def begin(self, work: Callable[[], Awaitable[Any]]) -> Future[Any]:
        async def do() -> Any:
            return await work()

        return asyncio.run_coroutine_threadsafe(do(), self.loop)

    def ask(self, question: Callable[[], Awaitable[Any]], otherwise: str) -> Any:
        answer = self.begin(question)
        try:
            return answer.result(limits.CLUSTER_SECONDS)
        except Exception as error:
            cause = str(error.__cause__ or error).rpartition(">: ")[2]
            raise SimulationError(f"{otherwise}: {cause or f'no answer in {limits.CLUSTER_SECONDS} s'}") from error
        finally:
            answer.cancel()

    async def connect(self, packed: bytes) -> None:
        new_client: Any = distributed.Client
        # Dask gives up first, as it can say why.
        patience = 0.8 * limits.CLUSTER_SECONDS
        self.client = new_client(self.address, asynchronous=True, timeout=patience, set_as_default=False)
        await self.client
        # A task and not scattered data, so that the scheduler can make it again when the worker that has it dies.
        self.packed = self.client.submit(bytes, packed, pure=False)

    @property
    def loss(self) -> str:
        return f"lost the connection to the Dask scheduler at {self.address}"

    def look(self) -> None:
        """Make sure that somebody is still there to do the work."""
        threads = self.ask(lambda: self.client.nthreads(), self.loss)
        self.ahead = AHEAD_FOR_EACH_WORKER * max(1, sum(threads.values()))
        if threads:
            self.staffed = time.monotonic()
        elif time.monotonic() - self.staffed > limits.CLUSTER_IDLE_SECONDS:
            seconds = limits.CLUSTER_IDLE_SECONDS
            raise SimulationError(f"the cluster at {self.address} has had no worker for {seconds} s")

    def submit(self, start: int, stop: int) -> Callable[[], Batch]:
        return partial(self.wait, self.begin(partial(self.play, start, stop)))

    async def play(self, start: int, stop: int) -> Batch | SimulationError:
        """A failure is returned, as nobody may be left to take it."""
        task = None
        try:
            task = self.client.submit(play_packed, self.packed, start, stop, pure=False, priority=-start)
            batch: Batch = await task
        except distributed.KilledWorker:
            return SimulationError("the same runs killed one worker of the cluster after another")
        except Exception as error:
            return worker_failure(error) if task is not None and task.status == "error" else SimulationError(self.loss)
        return batch

    def wait(self, future: Future[Batch | SimulationError]) -> Batch:
        while True:
            is_done = wait([future], _SPELL).done
            outcome = None if not is_done else SimulationError(self.loss) if future.cancelled() else future.result()
            if isinstance(outcome, SimulationError):
                raise outcome
            if time.monotonic() - self.staffed > _SPELL:
                self.look()
            if outcome is not None:
                return outcome

    def close(self) -> None:
        if self.client is not None:
            with suppress(Exception):
                self.begin(self.client.close).result(2 * _SPELL)
        self.loop.call_soon_threadsafe(self.loop.stop)
        self.thread.join(2 * _SPELL)
