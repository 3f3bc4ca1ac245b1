"""`python -m buffkit`."""

from buffkit.cli.main import main

main()
