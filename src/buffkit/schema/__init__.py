"""Each field of the content format, declared once with its description.

Validation, the JSON Schema, linking and the reference all follow from these declarations. Verbs and formula functions
are declared in the same terms, beside their implementations in `actions`.
"""

FORMAT_VERSION = 1
