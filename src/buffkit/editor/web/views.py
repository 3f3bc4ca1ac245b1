"""What the page is told: the language, the list of definitions, the problems, and one definition in full."""

from __future__ import annotations

from collections.abc import Iterator

from buffkit.actions.fields import OF_ACTORS
from buffkit.actions.names import NAMES
from buffkit.content.forms import DESCRIBED
from buffkit.content.references import singular
from buffkit.content.source import spell_path
from buffkit.editor.edits.clipboard import copied
from buffkit.editor.edits.corrections import correction
from buffkit.editor.edits.definitions import graph_of
from buffkit.editor.edits.graph import Graph, Node
from buffkit.editor.model.ancestry import completed, inherited
from buffkit.editor.model.language import FLOWS, KINDS, PARENT, ROSTERS, SENDERS
from buffkit.editor.model.layouts import key_of
from buffkit.editor.model.survey import Definition, Survey, remembered
from buffkit.editor.model.workspace import Workspace
from buffkit.editor.text.yaml_values import spell_inline
from buffkit.editor.web import plots
from buffkit.editor.web.forms import GROUPS, widget
from buffkit.editor.web.request import Json
from buffkit.editor.web.timeline import Timeline
from buffkit.errors import Place, Problem
from buffkit.formula.syntax import FormulaError, parse
from buffkit.rules.ability_modifiers import PLAIN_PATHS
from buffkit.schema import kinds
from buffkit.schema.sections import CONTENT

_MOST_LISTED = 200
_MOST_LINES = 400
# By the module that a verb is written in. The other verbs are those of combat.
_FAMILIES = {"space_verbs": "space", "flow_verbs": "flow", "choice_verbs": "flow", "signal_verbs": "signal"}


def language_of(workspace: Workspace) -> Json:
    language = workspace.language
    extensions = language.extensions
    order = [*SENDERS, "macros", "actors", "scenarios", *KINDS]
    return {
        "sections": [
            {
                "name": name,
                "one": singular(name),
                "help": CONTENT.by_name[name].description,
                "roster": name in ROSTERS,
                "sender": name in SENDERS,
            }
            for name in dict.fromkeys(order)
        ],
        "verbs": [
            {"name": name, "help": record.description, "family": _family(workspace, name)}
            for name, record in language.records.items()
        ],
        "names": [{"name": name, "help": each.description} for name, each in NAMES.items()]
        + [
            {"name": f"{name}(", "help": f"{each.usage}: {each.description}"}
            for name, each in extensions.functions.items()
        ],
        "fields": list(OF_ACTORS),
        "groups": GROUPS,
        "abilityNumbers": list(PLAIN_PATHS),
        "scripts": list(extensions.scripts),
        "calls": list(extensions.calls),
    }


def _family(workspace: Workspace, verb: str) -> str:
    """It picks the colour of a node."""
    extensions = workspace.language.extensions
    if verb in extensions.given["verbs"] or verb not in extensions.verbs:
        return "host" if verb in extensions.verbs else "step"
    return _FAMILIES.get(extensions.verbs[verb].build.__module__.rpartition(".")[2], "combat")


def index_of(workspace: Workspace) -> Json:
    survey = workspace.survey
    return {
        "definitions": {section: list(map(_listed, each.values())) for section, each in survey.sections.items()},
        "files": sorted(workspace.now.texts),
        "tags": sorted(survey.given_tags),
        "events": [
            {
                "name": event.name,
                "help": event.description,
                "own": event.own,
                "emitted": event.emitted,
                "fields": survey.events.fields(event),
            }
            for event in survey.events.types
        ],
    }


@remembered
def _listed(definition: Definition) -> Json:
    about = {name: str(definition.field(name) or "") for name in ("title", "description")}
    return {"name": definition.name, **about, "tags": definition.tags, "table": definition.is_from_table}


def status_of(workspace: Workspace) -> Json:
    survey, findings = workspace.survey, workspace.findings
    problems = sorted(findings.problems, key=lambda problem: problem.warning)
    errors = sum(not problem.warning for problem in problems)
    return {
        "revision": workspace.revision,
        "path": workspace.path.name,
        "unsaved": workspace.unsaved(),
        "losesLayouts": bool(workspace.now.layouts) and not workspace.can_save_layouts,
        "conflicts": sorted(workspace.conflicts),
        "undo": workspace.now.label if workspace.past else "",
        "redo": workspace.future[-1].label if workspace.future else "",
        "isFolder": workspace.is_folder,
        "notice": list(workspace.notice),
        "checked": findings.is_complete,
        "unreadable": survey.unreadable,
        "errors": errors,
        "warnings": len(problems) - errors,
        "states": {
            key_of(definition.section, definition.name): "warning" if all(each.warning for each in own) else "error"
            for definition, own in findings.by_definition.items()
            if definition is not None
        },
        "problems": [_problem(survey, problem) for problem in problems[:_MOST_LISTED]],
    }


def _problem(survey: Survey, problem: Problem) -> Json:
    return {"message": problem.message, "warning": problem.warning, **link_to(survey, problem.place)}


def link_to(survey: Survey, place: Place) -> Json:
    holder = survey.holder(place)
    # A second definition of a name has no page of its own, so its link leads to its line.
    named = {} if holder is None or holder in survey.repeats else {"section": holder.section, "name": holder.name}
    return {"position": place.position, "file": place.file, "line": place.line, "path": place.path, **named}


def definition_view(workspace: Workspace, definition: Definition, tab: str, level: int) -> Json:
    """`tab` is the one that the page shows, and `level` that of its timeline."""
    section, kind = definition.section, KINDS[definition.section]
    has_levels = section in (*SENDERS, "macros", "scenarios")
    graph = graph_of(workspace, definition)
    homes = [field for field in graph.record.fields if isinstance(field.kind, FLOWS)] if graph else []
    nodes = graph.nodes() if graph else {}
    survey = workspace.survey
    users = survey.used_by(definition)
    has_timeline = tab == "timeline" and section == "abilities"
    return {
        "section": section,
        "name": definition.name,
        "help": kind.description if isinstance(kind, kinds.Record) else CONTENT.by_name[section].description,
        "file": definition.fragment.file,
        "position": definition.place.position,
        "line": definition.place.line,
        "table": definition.is_from_table,
        "users": [{"section": user.section, "name": user.name} for user in users[:_MOST_LISTED]],
        "userCount": len(users),
        "vars": _own_names(survey, definition),
        "inherited": {path: spell_inline(value) for path, value in inherited(survey, definition).items()},
        "parent": str(definition.field(PARENT)),
        "form": widget(kind, definition.value, (), has_levels),
        "homes": [
            {"name": field.name, "help": field.description, "events": isinstance(field.kind, kinds.Handlers)}
            for field in homes
        ],
        "graph": _graph(workspace, definition, graph, nodes) if graph and homes else None,
        "problems": [
            *(_pinned(definition, nodes, each) for each in workspace.findings.of(definition)),
            *(each for address, node in nodes.items() if not node.path for each in _syntax_problems(address, node)),
        ],
        "curve": plots.curve_points(survey, definition) if section == "curves" else None,
        "plots": plots.by_level(survey, definition) if tab in ("levels", "timeline") and has_levels else None,
        "timeline": Timeline(survey, definition, level).bars if has_timeline else None,
    }


def _own_names(survey: Survey, definition: Definition) -> list[str]:
    """Those that a `with` can give: a sender's vars, a macro's locals, or an event's fields."""
    fields = completed(survey, definition)
    if definition.section == "events":
        return [name for name in fields if name not in DESCRIBED.by_name]
    named = fields.get("with" if definition.section == "macros" else "vars")
    return list(named) if isinstance(named, dict) else []


def _offer_arguments(survey: Survey, node: Node, form: Json) -> None:
    """The `with` of an action suggests the names of the definition that the action names."""
    main = node.record and node.record.by_name.get(node.name)
    section = main.kind.section if main and isinstance(main.kind, kinds.Ref) else ""
    named = survey.sections.get("events" if section == "emitted" else section, {}).get(str(node.fields.get(node.name)))
    for row in form["rows"]:
        if named and row["name"] == "with":
            row["widget"]["options"] = _own_names(survey, named)


def _graph(workspace: Workspace, definition: Definition, graph: Graph, nodes: dict[str, Node]) -> Json:
    addresses = {node: address for address, node in nodes.items()}

    def shown(node: Node) -> Json:
        form = None if node.record is None else widget(node.record, node.fields, (), True)
        if (
            form is not None
            and workspace.language.is_bare(node.name)
            and not node.home
            and node.fields[node.name] is True
        ):
            form["rows"] = [row for row in form["rows"] if row["name"] != node.name]
        if form is not None and not node.home:
            _offer_arguments(workspace.survey, node, form)
        return {
            "name": node.name or "?",
            "home": node.home,
            "event": node.is_event,
            "family": "entry" if node.home else _family(workspace, node.name) if node.record else "unknown",
            "help": _help(workspace, definition, graph, node),
            "form": form,
            "branches": {port: [addresses[each] for each in node.below(port)] for port in node.branches},
            "position": node.position,
            "copied": copied(graph, node),
            "path": spell_path((*definition.path, *node.path)) if node.path else "",
        }

    return {
        "nodes": {address: shown(node) for address, node in nodes.items()},
        "entries": [addresses[entry] for entry in graph.entries],
        "loose": [[addresses[node] for node in head.chain()] for head in graph.loose],
    }


def _help(workspace: Workspace, definition: Definition, graph: Graph, node: Node) -> str:
    if node.is_event:
        heard = workspace.survey.events.find(node.name, SENDERS.get(definition.section, ""))
        return heard[0].description if len(heard) == 1 else ", ".join(event.name for event in heard)
    if node.home:
        return graph.record.by_name[node.home].description
    return node.record.description if node.record else f"Not an action: {node.was!r}"


def _pinned(definition: Definition, nodes: dict[str, Node], problem: Problem) -> Json:
    """A problem with its node, if it is in one, and its path from there."""
    path = problem.path.removeprefix(spell_path(definition.path)).removeprefix(".")
    address, rest = "", path
    for each, node in nodes.items():
        start = spell_path(node.path)
        # An event shares its path with its only action, which comes later and is the likelier culprit.
        is_about_event = path == start and address and "event" in problem.message
        if node.path and (path + ".").startswith((start + ".", start + "[")) and not is_about_event:
            address, rest = each, path.removeprefix(start).removeprefix(".")
    suggested, _ = correction(definition, problem) or (None, None)
    about = {"message": problem.message, "warning": problem.warning, "path": problem.path, "suggested": suggested}
    return {**about, "node": address, "at": rest}


def _syntax_problems(address: str, node: Node) -> Iterator[Json]:
    """What a name means depends on the event, so until an action is wired in, only its syntax can be checked."""
    for field in node.record.fields if node.record else ():
        text = node.fields.get(field.name)
        try:
            if isinstance(field.kind, (kinds.Expr, kinds.Recipients)) and isinstance(text, str):
                parse(text)
        except FormulaError as error:
            yield {"message": str(error), "warning": True, "node": address, "at": field.name}


def lines_of(definition: Definition) -> Json | None:
    """The lines that it takes up."""
    if definition.is_from_table:
        return None
    fragment, line = definition.fragment, definition.place.line
    if not fragment.is_whole:
        return {"first": line, "lines": fragment.text.rstrip().split("\n")[:_MOST_LINES]}
    own = definition.path
    marks = fragment.parsed.written[definition.document].marks
    end = min(
        (at for path, (at, _) in marks.items() if at > line and len(path) <= 2 and path[: len(own)] != own), default=0
    )
    return {
        "first": line,
        "lines": fragment.text.rstrip().split("\n")[line - 1 : end - 1 if end else None][:_MOST_LINES],
    }
