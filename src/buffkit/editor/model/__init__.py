"""The open files: their text, their history, and the definitions and problems that the text holds."""
