"""`edit`: the editor, in a browser."""

import shutil
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from buffkit.cli.console import say
from buffkit.cli.host import host_parts, require_paths, wrong_call
from buffkit.cli.options import Host, PathOrDemo, demo_path
from buffkit.errors import UsageError, printable

if TYPE_CHECKING:
    from buffkit.editor.web.server import EditorServer

_USUAL_PORT = 8770


def edit(
    path: PathOrDemo = None,
    port: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=0, max=65535, help=f"0 picks a free port. By default {_USUAL_PORT}, if it is free."
        ),
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
    host: Host = None,
) -> None:
    """Edit content in the browser: forms, events and a node graph, with the fight running beside them."""
    import webbrowser

    parts = host_parts(host)
    with _content_or_demo(path) as content, _open(content, parts, port) as server:
        what = f"a copy of the demo, in {content}," if path is None else str(content)
        _tell(f"Editing {what} at {server.url}")
        _tell("Ctrl-C stops it.")
        if not no_browser:
            # A browser that runs in the terminal would not return until it is closed.
            threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        _serve(server)


@contextmanager
def _content_or_demo(path: Path | None) -> Iterator[Path]:
    """The copy of the demo is left behind if anything was saved in it."""
    if path is not None:
        require_paths(path)
        yield path
        return
    with demo_path() as demo:
        original = demo.read_bytes()
    copy = Path(tempfile.mkdtemp(prefix="buffkit-demo-"), "demo.yaml")
    copy.write_bytes(original)
    try:
        yield copy.parent
    finally:
        if list(copy.parent.iterdir()) == [copy] and copy.read_bytes() == original:
            shutil.rmtree(copy.parent)
        else:
            _tell(f"What you saved is in {copy.parent}")


def _open(path: Path, parts: dict[str, Any], port: int | None) -> "EditorServer":
    from buffkit.authoring.sources import stored_kind
    from buffkit.content.extensions import Extensions
    from buffkit.editor.model.workspace import Workspace
    from buffkit.editor.web.server import EditorServer
    from buffkit.editor.web.session import Session

    if (kind := stored_kind(path)) is not None:
        wrong_call(f"{path}: this is a buffkit {kind}; edit the content that it was made from")
    try:
        session = Session(Workspace(path, Extensions(**parts)))
    except UsageError as error:
        wrong_call(str(error))
    if port is None:
        with suppress(OSError):
            return EditorServer(session, _USUAL_PORT)
    try:
        return EditorServer(session, port or 0)
    except OSError as error:
        say(f"buffkit: cannot listen on port {port}: {error.strerror}", "red", error=True)
        raise typer.Exit(1) from None


def _serve(server: "EditorServer") -> None:
    """Until Ctrl-C, which has to be pressed twice if it would lose edits."""
    workspace = server.session.workspace
    warned_at = None
    while True:
        with suppress(KeyboardInterrupt):
            server.serve_forever(0.1)
        with server.session.lock:
            if not workspace.unsaved() or warned_at == workspace.revision:
                return
            warned_at = workspace.revision
            _tell(
                f"There are unsaved edits in {', '.join(workspace.unsaved())}. Save them, or Ctrl-C again drops them."
            )


def _tell(line: str) -> None:
    say(printable(line))
    # Whoever started this in the background is waiting for the address.
    sys.stdout.flush()
