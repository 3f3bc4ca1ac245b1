"""`build` and `replay`."""

from __future__ import annotations

from pathlib import Path

from buffkit import Content, SaveError
from buffkit.authoring.files import file_identity
from buffkit.authoring.sources import stored_kind
from buffkit.bundles import to_bundle
from buffkit.cli.console import counted, say
from buffkit.cli.host import wrong_call
from buffkit.cli.playing import say_entry, say_tree
from buffkit.errors import printable
from buffkit.recording.replay import Replay
from buffkit.scenario.log import LogEntry
from buffkit.scenario.narrator import Narrator
from buffkit.storage.files import to_json, write_atomically
from buffkit.storage.recordings import play
from buffkit.world.internals import documents_of


def build_bundle(content: Content, source: Path, output: Path) -> bool:
    is_source = file_identity(output) in {file_identity(document.file) for document in documents_of(content)}
    if is_source and stored_kind(output) != "bundle":
        wrong_call(f"{output} is part of the content, and would be lost")
    # Only names within the content go into a file that is shipped.
    root = source if source.is_dir() else source.parent
    bundle = to_bundle(documents_of(content), lambda file: _within(Path(file), root))
    try:
        write_atomically(output, to_json(bundle))
    except SaveError as error:
        say(printable(str(error)), "red", error=True)
        return False
    say(f"wrote {printable(str(output))}")
    return True


def _within(file: Path, root: Path) -> str:
    return (file.relative_to(root) if file.is_relative_to(root) else file).as_posix()


def replay_aloud(content: Content, path: Path, explain: bool) -> bool:
    entries: list[LogEntry] = []

    def prepare(again: Replay) -> None:
        if again.content_differs:
            say("warning: this was recorded with other content", "yellow", error=True)
        Narrator(again.world, entries.append if explain else say_entry).tracer.is_replayed = True

    try:
        again = play(content, path, lambda error: say(f"error: {error}", "red"), prepare)
    except SaveError as error:
        say_tree(entries)
        for line in str(error).splitlines():
            say(printable(line), "red", error=True)
        return False
    say_tree(entries)
    say(f"Replayed {counted(again.calls, 'call')} to {again.world.time:g} s; every checksum agrees.", "green")
    return True
