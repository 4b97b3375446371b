"""A note to supersede, and the order that does it."""

OLD = "The port is 8080.\n"


def supersede(desk, old, new):
    return desk.do("add", new, f"Supersedes [[{old}]]\n")
