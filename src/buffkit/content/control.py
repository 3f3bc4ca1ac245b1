"""What the effects that suppress, hide, turn or carry an area need to know of the whole content."""

from __future__ import annotations

from buffkit.actions.names import TeamName
from buffkit.content.linking import Linking
from buffkit.content.source import Sections
from buffkit.definitions.senders import EffectDef
from buffkit.formula.nodes import ANY, TEXT, Formula


def link_control(linking: Linking, sections: Sections) -> None:
    library = linking.library
    effects = library.effects.values()
    library.has_untargetable = any(effect.untargetable for effect in effects)
    library.keeps_corpses |= any(ability.takes_the_dead for ability in library.abilities.values())
    suppressed = frozenset(tag for effect in effects for tag in effect.suppress)
    for area in library.areas.values():
        if area.aura is not None and area.aura.merge is not None:
            area.aura.is_capped_aura = area.aura.may_sleep = True
    for effect in effects:
        effect.note_suppressed(suppressed)
        written = sections["effects"][effect.name]
        if effect.suppress:
            effect.suppress_place = written.field("suppress").place
        team = effect.team
        if team is not None and team.node.result not in (ANY, TEXT) and not linking.errors:
            advice = "write caster.team, or a name in quotes such as \"'red'\""
            linking.error(written.field("team"), f"a team is text or none, but this gives {team.node.result}; {advice}")
        elif team is not None and effect.team_slot >= 0:
            effect.vars[effect.team_slot] = Formula(TeamName(team.node), team.place, team.reads, team.written)
        if effect.area is not None and effect.area.solid:
            linking.error(written.field("area"), f"'{effect.area.name}' is solid, so it cannot follow an actor")
        if circle := _circle_of_auras(effect):
            linking.error(written.field("area"), f"an aura brings its own area, in a circle: {' -> '.join(circle)}")


def _circle_of_auras(first: EffectDef) -> list[str]:
    names = [first.name]
    seen: set[EffectDef] = set()
    effect = first
    while effect not in seen and effect.area is not None and effect.area.aura is not None:
        seen.add(effect)
        names += [effect.area.name, effect.area.aura.name]
        effect = effect.area.aura
    return names if seen and effect is first else []
