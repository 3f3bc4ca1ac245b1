"""What a designer does to definitions, fields and graphs. Each edit patches the text, as one step of undo."""
