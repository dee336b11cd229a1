"""How a referee says that a promise was broken."""


class Broken(AssertionError):
    pass


def promise(holds, name, *about):
    if not holds:
        raise Broken(" ".join([name, *map(str, about)]))
