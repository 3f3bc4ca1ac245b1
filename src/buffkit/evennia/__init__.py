"""Gives the characters of an Evennia game their actors. It needs the `evennia` extra."""

from buffkit.evennia.mixin import ActorMixin
from buffkit.evennia.realm import Realm

__all__ = ["ActorMixin", "Realm"]
