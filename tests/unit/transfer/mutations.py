"""Seeded damage to JSON values and to bytes."""

import copy

ODD_VALUES = [
    *(None, True, False, 0, -1, 1.5, 1e11, 1e300, 2**31, 2**63, 10**400, [], {}, [None], [[]], [{}], {"type": "text"}),
    *("", " ", "\0", "\ud83d", "🌧", "x" * 300, "```", "../..", "nan", "1e999", "0001-01-01", "9999-12-31T23:59-23:00"),
]


def places(value):
    """Each container and key in it."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def mutate(random, value):
    """Changes one place, mostly with parts of the value itself, so that ids and keywords get mixed up."""
    if not (found := list(places(value))):
        return
    container, key = random.choice(found)
    old, others = container[key], [each[name] for each, name in found]
    match random.randrange(7):
        case 0:
            del container[key]
        case 1:
            container[key] = copy.deepcopy(random.choice(ODD_VALUES))
        case 2:
            container[key] = copy.deepcopy(random.choice([each for each in others if type(each) is type(old)]))
        case 3:
            container[key] = copy.deepcopy(random.choice([each[name] for each, name in found if name == key]))
        case 4 if isinstance(old, str):
            container[key] = random.choice([old.upper(), f" {old} ", old[: len(old) // 2], old + "\0"])
        case 5 if isinstance(container, list):
            container.insert(random.randrange(len(container) + 1), copy.deepcopy(old))
        case 6 if isinstance(container, list):
            random.shuffle(container)
        case _:
            container[key] = copy.deepcopy(random.choice([*ODD_VALUES, [old], random.choice(others)]))


def damaged(random, data):
    at = random.choice([random.randrange(len(data)), len(data) - 1 - random.randrange(min(len(data), 300))])
    filler = random.choice([random.randbytes(random.randint(1, 4)), b"\xff" * 4, b"\0" * 4, *map(str.encode, '"\\[}')])
    return random.choice(
        [
            data[:at],
            data[:at] + bytes([data[at] ^ 1 << random.randrange(8)]) + data[at + 1 :],
            data[:at] + filler + data[at + len(filler) :],
            data[:at] + filler + data[at:],
            data[:at] + data[at + random.randint(1, 50) :],
        ]
    )
