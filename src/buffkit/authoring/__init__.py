"""Files and dicts to validated plain data with positions. The third-party parsers are imported only when used."""
