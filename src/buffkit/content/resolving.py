"""What the names, fields and functions in one formula mean, given where it is written."""

from __future__ import annotations

from collections.abc import Collection

from buffkit import events
from buffkit.actions import fields
from buffkit.actions.calls import Function, call_node
from buffkit.actions.dice import widen
from buffkit.actions.names import CAST_TARGET, FOLLOWED_ACTING, NAMES, NEW, Computed, LocalRead, VarRead
from buffkit.actions.naming import NamedAbility
from buffkit.actions.strikes import RESULT_FIELDS
from buffkit.actions.value_types import ACTOR, BUFF, EVENT, NEWCOMER, SENDER, SENDERS, THIS
from buffkit.content.linking import Linking, Scope
from buffkit.errors import Place, brief, unknown
from buffkit.formula.compiler import LITERALS, Compiler
from buffkit.formula.nodes import ANY, LIST, NUMBER, TEXT, TRUTH, Constant, Formula, Node
from buffkit.formula.syntax import FormulaError, Syntax
from buffkit.generating import FORMULA
from buffkit.schema.kinds import Expr
from buffkit.tags import fold, is_well_formed

_PLAIN = (NUMBER, TEXT, TRUTH)
_TIMER_NAMES = ("duration", "remaining", "ticks_left", "progress")
_DRIFTING = ("time", "randomness", fields.TIMERS)
# The fields of `this` that its handlers may name bare.
_OWN_FIELDS = {"projectile": ("speed", "radius"), "area": ("radius",)}
_WORDS = ("buffs", "casting")
_EVENT_FIELDS = {"source": ACTOR, "sender": SENDER}


class Resolver(Compiler):
    def __init__(self, linking: Linking, scope: Scope, kind: Expr, place: Place) -> None:
        self.linking = linking
        self.library = linking.library
        self.scope = scope
        self.kind = kind
        self.place = place
        self.tracked = kind.live or kind.followed
        self.events = linking.events_named(kind.event) if kind.event else scope.events
        # What the formula reads:
        #   "kind:name"            a live value, such as "stat:armour"
        #   "level", "ticks_left"  that of its sender
        #   "buffs"                the coming, going or fields of any buff
        #   "passing"              what only holds at one moment of a handler, or must not be evaluated twice
        #   "drifting"             what can change although nothing has happened
        #   "unrepeatable"         a roll, or a function of the host's: a second evaluation may give another answer
        #   "progress"             that of any buff
        #   "vars"                 a var of its sender
        #   "target"               the target of its cast
        #   "casting"              whether an actor is casting
        self.reads: set[str] = set()
        self.numbers_read: list[tuple[Node, str, str]] = []
        self.is_only_looking = False

    def warn(self, message: str) -> None:
        self.linking.warn(self.place, message)

    def formula(self, node: Node, place: Place, written: object) -> Formula:
        formula = FORMULA(node, place, frozenset(self.reads), written)
        formula.numbers_read = self.numbers_read
        return formula

    def fold(self, node: Node, inputs: list[Node]) -> Node:
        return widen(super().fold(node, inputs))

    def name(self, name: str) -> Node:
        local = self.scope.locals.get(name)
        if local is not None:
            hidden = self.outer_name(name) if name in self.visible(with_locals=False) else None
            return LocalRead(name, local.slot, local.result, hidden)
        return self.outer_name(name)

    def outer_name(self, name: str) -> Node:
        scope = self.scope
        if scope.is_open:
            return LocalRead(name, 0, ANY, None)
        if name == "new" and self.kind.merging:
            return NEW
        if scope.inside == "actor" and (name in self.library.stats or name in self.library.pools):
            return self.field_of(NAMES["owner"].node, name)
        if scope.sender is not None and name in scope.sender.var_slots:
            self.check_var(name)
            return VarRead(scope.sender.var_slots[name])
        if self.events and name in _OWN_FIELDS.get(scope.inside, ()):
            return self.field_of(NAMES["this"].node, name)
        if name not in NAMES:
            raise FormulaError(self.unknown_name(name))
        reason = self.why_absent(name)
        if reason:
            raise FormulaError(f"'{name}' cannot be read here: {reason}")
        built_in = NAMES[name]
        self.check_stable(name, built_in.unstable)
        if name in ("level", "ticks_left"):
            self.reads.add(name)
        if name == "event" and not self.is_only_looking:
            self.linking.keep(self.events)
        if name == "acting" and self.tracked:
            self.library.reads_others = True
            return FOLLOWED_ACTING
        if name == "target" and scope.inside == "ability":
            self.reads.add("target")
            return CAST_TARGET
        if name == "recipient" and isinstance(built_in.node, Computed):
            return Computed(scope.recipient, built_in.node.compute)
        return built_in.node

    def check_var(self, name: str) -> None:
        assert self.scope.sender is not None
        self.reads.add("vars")
        if "vars" in self.kind.hides:
            raise FormulaError(f"the var '{name}' cannot be read here: this field is evaluated before the vars are")
        if self.scope.sender.var_slots[name] >= self.scope.vars or name in self.kind.hides:
            raise FormulaError(f"the var '{name}' has no value yet: vars are evaluated in order")

    def why_absent(self, name: str) -> str:
        inside = self.scope.inside
        if inside == "constant":
            return "this must be a constant"
        if name == "owner" and self.scope.in_clock:
            return ""
        is_for_plans = "plan" in NAMES[name].inside and self.scope.sender is self.library.planner
        if inside not in NAMES[name].inside and not is_for_plans:
            return "it exists only in: " + ", ".join(NAMES[name].inside)
        if name in _TIMER_NAMES and "timers" in self.kind.hides:
            return "the buff's time has not been set yet"
        if name == "held" and self.scope.sender and self.scope.vars < len(self.scope.sender.var_names):
            return "the vars are evaluated as the cast starts, before it is held"
        if name == "event" and not self.events:
            return "it exists only in a handler"
        if name == "recipient" and not self.scope.recipient:
            return "it exists only in the amounts of an action that has recipients"
        if name == "target" and "target" in self.kind.hides:
            return "there is none while the ability is not being used"
        if name == "target" and inside == "area" and not {events.AREA_ENTER, events.AREA_EXIT} & set(self.events):
            return "an area has one only in 'enter' and 'exit'; elsewhere use 'inside'"
        return ""

    def visible(self, with_locals: bool = True) -> list[str]:
        scope = self.scope
        names = [name for name in NAMES if not self.why_absent(name)]
        if scope.sender is not None:
            names += scope.sender.var_names
        if scope.inside == "actor":
            names += [*self.library.stats, *self.library.pools]
        return [*names, *scope.locals, *LITERALS] if with_locals else names

    def unknown_name(self, name: str) -> str:
        if name in self.library.stats or name in self.library.pools:
            whose = "owner" if self.scope.inside == "effect" else "caster"
            return f"unknown name {brief(name)}; say whose it is, as in {whose}.{name}"
        if name == "it":
            return "'it' exists only inside a 'for' that has no 'as'"
        message = unknown("name", name, self.visible())
        return message if "did you mean" in message else f"unknown name {brief(name)} (text needs quotes: \"'{name}'\")"

    def check_stable(self, what: str, unstable: str) -> None:
        if what in ("facing", "bearing()"):
            self.linking.reads_facing = True
        if what == "progress":
            self.reads.update(("progress", "passing", "drifting"))
        if unstable or what in ("event", "recipient"):
            self.reads.add("passing")
        if unstable == "randomness":
            self.reads.add("unrepeatable")
        if unstable in _DRIFTING or what == "projectiles()":
            self.reads.add("drifting")
        if (unstable == fields.TIMERS or what == "progress") and self.kind.live and self.place.path.endswith(".rate"):
            raise FormulaError(f"'{what}' cannot be read here: a rate drives timers, so reading one makes a circle")
        if unstable and self.kind.live:
            raise FormulaError(
                f"'{what}' cannot be read here: this formula is live, and a live formula may not depend on {unstable}"
            )

    def followed(self, node: Node) -> Node:
        is_own = node is NAMES["owner"].node or node.result == THIS
        if not self.tracked or is_own or node.result in _PLAIN:
            return node
        self.library.reads_others = True
        return fields.Followed(node)

    def attribute(self, subject: Syntax, name: str) -> Node:
        return self.field_of(self.subject(subject), name)

    def subject(self, tree: Syntax) -> Node:
        """For what is only looked at, as `event` is in `event.amount`, and cannot become the formula's value."""
        self.is_only_looking = tree.form == "name"
        try:
            return self.compile(tree)
        finally:
            self.is_only_looking = False

    def field_of(self, subject: Node, name: str) -> Node:
        if subject.result == EVENT:
            return self.event_field(name)
        built_in = self.check_field(subject.result, name)
        if subject.result == THIS and name == "level":
            self.reads.add("level")
        if subject.result not in (ACTOR, THIS, LIST):
            self.reads.add("buffs")
        subject = self.followed(subject)
        if subject.result in (ACTOR, ANY):
            stat = self.library.stats.get(name)
            pool = self.library.pools.get(name)
            if stat is not None or pool is not None:
                self.reads.add(f"{'pool' if stat is None else 'stat'}:{name}")
                self.numbers_read.append((subject, "pool" if stat is None else "stat", name))
            if subject.result == ACTOR and stat is not None:
                return fields.StatRead(subject, name, stat.slot)
            if subject.result == ACTOR and pool is not None:
                return fields.PoolRead(subject, name, pool.slot)
        if built_in is not None:
            self.check_stable(name, built_in.unstable)
        return fields.FieldRead(subject, name, ANY if built_in is None else built_in.result)

    def check_field(self, subject: str, name: str) -> fields.Property | None:
        """The built-in field that a name means on a type, or `None` if it may be one of the content's own."""
        if subject in _PLAIN:
            raise FormulaError(f"{subject} has no field {brief(name)}")
        own, built_in = self.fields_of(subject)
        if self.scope.is_open:
            return None
        if any(name in names for names in own):
            if subject == THIS:
                self.check_var(name)
            return None
        if name in built_in:
            if subject == THIS and name in _TIMER_NAMES and "timers" in self.kind.hides:
                self.outer_name(name)
            return built_in[name]
        raise FormulaError(unknown("field", name, {*built_in, *(known for names in own for known in names)}))

    def fields_of(self, subject: str) -> tuple[list[Collection[str]], dict[str, fields.Property]]:
        library = self.library
        if subject == ACTOR:
            return [library.stats, library.pools], fields.OF_ACTORS
        if subject in (THIS, NEWCOMER) and self.scope.sender is not None:
            return [self.scope.sender.var_names], fields.properties_of(self.scope.inside)
        if subject in SENDERS:
            return [self.linking.var_names], fields.OF_BUFFS if subject == BUFF else fields.OF_ANY_SENDER
        if subject == LIST:
            return [], fields.PLACED
        declared = {name for defaults in library.events.declared.values() for name in defaults}
        own: list[Collection[str]] = [
            library.stats,
            library.pools,
            self.linking.var_names,
            declared,
            events.COMMON_FIELDS,
            RESULT_FIELDS,
        ]
        return own, {**fields.OF_ANY_SENDER, **fields.OF_ACTORS}

    def event_field(self, name: str) -> Node:
        catalogue = self.library.events
        known = {field for event in self.events for field in catalogue.fields(event)}
        if name not in known:
            raise FormulaError(f"{unknown('event field', name, known)} (in {self.events[0].name})")
        if name == "amount" and all(event.carries_amount for event in self.events):
            return fields.EventAmount()
        result = _EVENT_FIELDS.get(name, ANY)
        if name == "target" and all(event.family not in (*events.SENDER_KINDS, "cast") for event in self.events):
            result = ACTOR
        return fields.EventRead(name, result)

    def call(self, name: str, arguments: list[Syntax]) -> Node:
        functions = self.linking.extensions.functions
        function = functions.get(name)
        if function is None:
            raise FormulaError(unknown("function", name, functions))
        if not function.least <= len(arguments) <= function.most:
            raise FormulaError(f"wrong number of arguments ({len(arguments)}); it is {function.usage}")
        self.check_stable(f"{name}()", function.unstable)
        if self.scope.inside == "constant" and not function.is_pure:
            raise FormulaError(f"{name}() cannot be called here: this must be a constant")
        nodes = [self.argument(function, index, arguments) for index in range(len(arguments))]
        if function.hosted is not None:
            self.reads.update(("passing", "drifting", "unrepeatable"))
        elif name == "corpses":
            self.library.keeps_corpses = True
        if function.reads in _WORDS:
            self.reads.add(function.reads)
        if function.is_pure:
            return self.fold(call_node(function, nodes), nodes)
        if function.hosted is not None and self.kind.live and any(node.result in (ACTOR, *SENDERS) for node in nodes):
            raise FormulaError(
                f"in a live formula, give the host's {name}() numbers: buffkit cannot track what it reads"
            )
        if function.reads not in ("", *_WORDS):
            self.note_read(function, nodes, arguments[1].text if len(arguments) > 1 else "")
        followed = [node if isinstance(node, Constant) else self.followed(node) for node in nodes]
        return call_node(function, followed)

    def note_read(self, function: Function, nodes: list[Node], literal: str) -> None:
        """The call reads something of its first argument, which its second names."""
        if nodes[0].result == EVENT and any(event.family == "damage" for event in self.events):
            self.linking.damage_tags_tested.add(fold(literal))
        if nodes[0].result in (*SENDERS, EVENT):
            return
        if function.reads == "known":
            abilities = self.library.abilities
            # Tags are not linked yet, so any ability may match.
            self.reads.update(f"known:{name}" for name in abilities if self.tracked)
        elif function.literals[1] == "tag":
            self.reads.add(f"{function.reads}:{fold(literal)}")
        elif isinstance(nodes[1], Constant):
            self.reads.add(f"{function.reads}:{literal}")
            self.numbers_read.append((nodes[0], function.reads, literal))

    def may_be_text(self, argument: Syntax) -> bool:
        """A bare word that is no local or var has most likely lost its quotes."""
        return argument.form != "number" and (argument.form != "name" or argument.text in self.visible())

    def argument(self, function: Function, index: int, arguments: list[Syntax]) -> Node:
        argument = arguments[index]
        what = function.literals.get(index)
        if what is None:
            return self.subject(argument) if function.reads in ("tag", "below") else self.compile(argument)
        if argument.form != "text":
            if function.name == "buffs" and len(arguments) == 2:
                # The tag is left out, and this is the caster.
                return self.compile(argument)
            if what == "ability" and not self.tracked and self.may_be_text(argument):
                return NamedAbility(self.compile(argument))
            raise FormulaError(f"the {what} must be a literal in quotes; it is {function.usage}")
        if what == "tag":
            if not is_well_formed(argument.text):
                raise FormulaError(f"{brief(argument.text)} is not a tag, which is words joined by dots")
            self.linking.tags_tested.setdefault(fold(argument.text), self.place)
            return Constant(fold(argument.text))
        named = self.linking.section("abilities" if what == "ability" else what + "s")
        if argument.text not in named:
            raise FormulaError(unknown(what, argument.text, named))
        return Constant(named[argument.text])
