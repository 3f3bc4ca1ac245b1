"""Sending a job to another process, with the host's module."""

from __future__ import annotations

import importlib
import importlib.util
import pickle
import sys
import threading
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from types import ModuleType
from typing import Any

from buffkit.balance.jobs import Batch, Job
from buffkit.content.extensions import Extensions
from buffkit.content.source import Document
from buffkit.errors import UsageError
from buffkit.world.content import Content, make_content
from buffkit.world.internals import documents_of


@dataclass(frozen=True, slots=True)
class HostModule:
    """The module of `--host`, which a worker runs for itself: its lambdas could not be sent, nor its file be found."""

    name: str
    file: str
    source: str | None
    folder: str
    attributes: tuple[tuple[str, str], ...]

    @classmethod
    def of(cls, module: ModuleType, folder: str, parts: dict[str, Any]) -> HostModule:
        read = getattr(module.__loader__, "get_source", lambda name: None)
        named = {id(value): attribute for attribute, value in vars(module).items()}
        attributes = tuple((part, named[id(value)]) for part, value in parts.items())
        return cls(module.__name__, module.__file__ or "", read(module.__name__), folder, attributes)


@cache
def _extensions_from(host: HostModule) -> Extensions:
    if host.folder not in sys.path:
        sys.path.insert(0, host.folder)
    spec = importlib.util.spec_from_file_location(host.name, host.file)
    if host.source is None or spec is None:
        module = importlib.import_module(host.name)
    else:
        module = sys.modules[host.name] = importlib.util.module_from_spec(spec)
        exec(compile(host.source, host.file, "exec", dont_inherit=True), vars(module))
    return Extensions(**{part: getattr(module, attribute) for part, attribute in host.attributes})


def _link_with(documents: list[Document], host: HostModule) -> Content:
    return make_content(documents, _extensions_from(host))


class _Hosted:
    """Packed in place of a content, and unpacked as one."""

    def __init__(self, content: Content, host: HostModule) -> None:
        self.arguments = (documents_of(content), host)

    def __reduce__(self) -> tuple[object, ...]:
        return _link_with, self.arguments


class Packer:
    """Packs jobs for this process's own workers, and nobody else. A job is packed once for all its batches."""

    def __init__(self, host: HostModule | None, dumps: Callable[[object], bytes] = pickle.dumps) -> None:
        self.host = host
        self.dumps = dumps
        self.job: Job | None = None
        self.packed = b""

    def pack(self, job: Job) -> bytes:
        if job is not self.job:
            self.packed, self.job = self._pack(job), job
        return self.packed

    def _pack(self, job: Job) -> bytes:
        if self.host is not None:
            hosted: dict[Content, Any] = {each.content: _Hosted(each.content, self.host) for each in job.variants}
            job = replace(job, variants=[replace(variant, content=hosted[variant.content]) for variant in job.variants])
        try:
            return zlib.compress(self.dumps(job), 1)
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            advice = "define plans, scripts and functions at the top level of a module, or leave out workers="
            raise UsageError(f"the workers cannot be sent what they need ({error}); {advice}") from error


_UNPACKING = threading.Lock()


@lru_cache(maxsize=2)
def _unpack(packed: bytes) -> Job:
    job: Job = pickle.loads(zlib.decompress(packed))
    return job


def play_packed(packed: bytes, start: int, stop: int) -> Batch:
    """What a worker runs. The content is linked once, not for each batch or thread."""
    with _UNPACKING:
        job = _unpack(packed)
    return job.play(start, stop)
