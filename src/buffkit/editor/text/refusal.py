"""How the editor says no."""

from buffkit.errors import BuffkitError


class RefusedError(BuffkitError):
    """An edit cannot be made. Nothing was changed, and the message says why in a designer's words."""
