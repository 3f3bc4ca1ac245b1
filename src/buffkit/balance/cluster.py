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
from buffkit.balance.packing import HostModule, Packer, play_packed
from buffkit.balance.results import SimulationError
from buffkit.balance.workers import AHEAD_FOR_EACH_WORKER, Engine, worker_failure

with needing("cluster", "running on a cluster"):
    import cloudpickle  # type: ignore[import-untyped]
    import distributed

# Seconds between looks at whether the cluster is still there.
_POLL_SECONDS = 1.0


class Cluster(Engine):
    """Dask's blocking client waits for ever on a peer that accepts a connection and says nothing. So this uses its
    asynchronous one, in a thread that can be given up on."""

    def __init__(self, host: HostModule | None, address: str) -> None:
        self.packer = Packer(host, cloudpickle.dumps)
        # The job that was sent last, and the task that holds it on the cluster.
        self.sent: tuple[bytes, Any] = (b"", None)
        self.address = address
        self.client: Any = None
        self.runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        self.loop = self.runner.get_loop()
        self.thread = threading.Thread(target=self.run_loop, daemon=True)
        self.thread.start()
        self.staffed = time.monotonic()
        try:
            self.ask(self.connect, f"cannot reach a Dask scheduler at {address}")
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

    async def connect(self) -> None:
        new_client: Any = distributed.Client
        # Dask gives up first, as it can say why.
        patience = 0.8 * limits.CLUSTER_SECONDS
        self.client = new_client(self.address, asynchronous=True, timeout=patience, set_as_default=False)
        await self.client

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

    def submit(self, job: Job, start: int, stop: int) -> Callable[[], Batch]:
        return partial(self.wait, self.begin(partial(self.play_batch, self.packer.pack(job), start, stop)))

    async def play_batch(self, packed: bytes, start: int, stop: int) -> Batch | SimulationError:
        """A failure is returned, as nobody may be left to take it."""
        task = None
        try:
            if packed is not self.sent[0]:
                # A task and not scattered data, so that the scheduler can make it again if its worker dies.
                self.sent = packed, self.client.submit(bytes, packed, pure=False)
            task = self.client.submit(play_packed, self.sent[1], start, stop, pure=False, priority=-start)
            batch: Batch = await task
        except distributed.KilledWorker:
            return SimulationError("the same runs killed one worker of the cluster after another")
        except Exception as error:
            if task is None or task.status != "error":
                return SimulationError(self.loss)
            # Dask has no type for this error.
            if "deserialization of the task graph" in str(error):
                return SimulationError(
                    f"the Dask scheduler at {self.address} could not read the runs that it was sent: "
                    "the scheduler, like its workers, needs the same versions of Python and buffkit as this machine"
                )
            return worker_failure(error)
        return batch

    def wait(self, future: Future[Batch | SimulationError]) -> Batch:
        while True:
            is_done = wait([future], _POLL_SECONDS).done
            outcome = None if not is_done else SimulationError(self.loss) if future.cancelled() else future.result()
            if isinstance(outcome, SimulationError):
                raise outcome
            if time.monotonic() - self.staffed > _POLL_SECONDS:
                self.look()
            if outcome is not None:
                return outcome

    def close(self) -> None:
        if self.client is not None:
            with suppress(Exception):
                self.begin(self.client.close).result(2 * _POLL_SECONDS)
        self.loop.call_soon_threadsafe(self.loop.stop)
        self.thread.join(2 * _POLL_SECONDS)
