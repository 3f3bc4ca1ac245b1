from places import TESTS

RULINGS = TESTS / "rulings"
INVALID = sorted(RULINGS.glob("invalid/*.yaml"))
VALID = sorted(set(RULINGS.glob("*/*.yaml")) - set(INVALID))


def name_of(path):
    return f"{path.parent.name}/{path.stem}"
