"""Changing YAML and JSON text without disturbing its comments, layout or encoding. It knows nothing of definitions."""
