"""Playing batches on a Dask cluster. Dask plays a lost worker's batches again, and each is taken in exactly once."""

from __future__ import annotations

import logging
import time
import warnings
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any

from buffkit import limits
from buffkit.balance.engines import AHEAD_FOR_EACH_WORKER, Engine, worker_failure
from buffkit.balance.extras import needing
from buffkit.balance.jobs import Batch, HostModule, Job, pack, play_packed
from buffkit.balance.results import SimulationError

with needing("cluster", "running on a cluster"):
    import cloudpickle  # type: ignore[import-untyped]
    import dask
    import distributed

_SPELL = 2.0


class Cluster(Engine):
    def __init__(self, job: Job, host: HostModule | None, address: str) -> None:
        packed = pack(job, host, cloudpickle.dumps)
        self.address = address
        self.staffed = time.monotonic()
        with ExitStack() as stack:
            stack.enter_context(dask.config.set({"distributed.comm.timeouts.connect": limits.CLUSTER_SECONDS}))
            # Dask logs a traceback for what is reported here in one line.
            logger = logging.getLogger("distributed")
            stack.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL + 1)
            self.client = self.connect()
            stack.callback(self.hang_up)
            self.look()
            # A task and not scattered data, so that the scheduler can make it again when the worker that has it dies.
            self.packed = self.client.submit(bytes, packed, pure=False)
            self.stack = stack.pop_all()

    def connect(self) -> Any:
        try:
            with warnings.catch_warnings(action="ignore"):
                connect: Any = distributed.Client
                return connect(self.address, timeout=limits.CLUSTER_SECONDS, set_as_default=False)
        except Exception as error:
            cause = str(error.__cause__ or error).rpartition(">: ")[2] or "it does not answer"
            raise SimulationError(f"cannot reach a Dask scheduler at {self.address}: {cause}") from error

    def look(self) -> None:
        """Make sure that somebody is still there to do the work."""
        try:
            threads = self.client.sync(self.client.scheduler.ncores, callback_timeout=limits.CLUSTER_SECONDS)
        except Exception as error:
            raise self.lost() from error
        self.ahead = AHEAD_FOR_EACH_WORKER * max(1, sum(threads.values()))
        if threads:
            self.staffed = time.monotonic()
        elif time.monotonic() - self.staffed > limits.CLUSTER_IDLE_SECONDS:
            raise SimulationError(
                f"the cluster at {self.address} has had no worker for {limits.CLUSTER_IDLE_SECONDS} s"
            )

    def lost(self) -> SimulationError:
        return SimulationError(f"lost the connection to the Dask scheduler at {self.address}")

    def submit(self, start: int, stop: int) -> Callable[[], Batch]:
        try:
            future = self.client.submit(play_packed, self.packed, start, stop, pure=False, priority=-start)
        except Exception as error:
            raise self.lost() from error
        return partial(self.wait, future)

    def wait(self, future: Any) -> Batch:
        while True:
            if time.monotonic() - self.staffed > _SPELL:
                self.look()
            try:
                batch: Batch = future.result(limits.CLUSTER_SECONDS if future.done() else _SPELL)
            except distributed.KilledWorker as error:
                raise SimulationError("the same runs killed one worker of the cluster after another") from error
            except Exception as error:
                if future.status == "error":
                    raise worker_failure(error) from error
                if not isinstance(error, TimeoutError):
                    raise self.lost() from error
            else:
                return batch

    def hang_up(self) -> None:
        with suppress(Exception):
            self.client.close(timeout=_SPELL)

    def close(self) -> None:
        self.stack.close()
