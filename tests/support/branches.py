"""Checks a conversation's branches against a plain walk of its tree. A tree gives each turn's parent, oldest first."""

import random


def random_tree():
    """Bushy, with several roots, and with ids in no order."""
    chance, parents = random.Random(3), {}
    for number in chance.sample(range(100), 30):
        parents[f"turn-{number}"] = chance.choice([None, *list(parents)[-4:] * 3])
    return parents


def check_branches(library, conversation_id, parents):
    """Chooses the branch through each turn, and reads its end."""

    def path_to(turn_id):
        return [*path_to(parents[turn_id]), turn_id] if turn_id else []

    path = [turn["id"] for turn in library.read(conversation_id)["turns"]]
    assert path == path_to(path[-1])
    whole_paths = [path_to(turn_id) for turn_id in parents if turn_id not in parents.values()]
    for last, turn_id in enumerate(random.Random(1).sample(list(parents), len(parents))):
        path = next(each for each in [path, *reversed(whole_paths)] if turn_id in each)
        library.change(conversation_id, turn_id=turn_id)
        shown = library.call("GET", f"/conversations/{conversation_id}?last={last % 4}")["turns"]
        assert [turn["id"] for turn in shown] == path[-(last % 4) :]
        for turn in shown:
            assert turn["siblings"] == [other for other in parents if parents[other] == parents[turn["id"]]]
