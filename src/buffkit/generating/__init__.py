"""Turning formulas and lists of actions into Python functions, where the core is not compiled.

Plain Python pays dearly for each call, so walking a tree of nodes is several times slower than one flat function. A
function is generated when it is first called, and does just what the nodes would: whatever it has no pattern for, it
leaves to that node. Its source is made of fixed patterns and slot numbers alone. Everything from the content, every
number and name, is handed to it as a value, so no text of the content ever becomes code.
"""

from buffkit.actions.verb import Block
from buffkit.formula import nodes

FORMULA: type[nodes.Formula] = nodes.Formula
BLOCK: type[Block] = Block

if nodes.__file__.endswith((".py", ".pyc")):
    from buffkit.generating.actions import GeneratedBlock
    from buffkit.generating.formulas import GeneratedFormula

    FORMULA, BLOCK = GeneratedFormula, GeneratedBlock
