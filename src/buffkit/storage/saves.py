"""A world to a file and back."""

from __future__ import annotations

from collections.abc import Callable

from buffkit.errors import HandlerError
from buffkit.snapshots.renames import Renames
from buffkit.storage.files import FilePath, from_json, naming, read_text, to_json, write_atomically
from buffkit.world.content import Content
from buffkit.world.facade import World
from buffkit.world.space import Space


def save_file(world: World, path: FilePath) -> None:
    """Write `world.save()` to a file. If that fails, the old file is left whole."""
    write_atomically(path, to_json(world.save()))


def restore_file(
    content: Content,
    path: FilePath,
    *,
    renames: Renames | None = None,
    drop: bool = False,
    space: Space | None = None,
    on_error: Callable[[HandlerError], object] | None = None,
) -> World:
    """Like `World.restore`, but from a file that `save_file` wrote."""
    with naming(path):
        data = from_json(read_text(path))
        return World.restore(content, data, renames=renames, drop=drop, space=space, on_error=on_error)
