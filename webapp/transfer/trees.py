"""Orders a tree that may be damaged."""

from webapp.chat.conversations import Tree


def parents_first(parents: Tree) -> Tree:
    """The same tree with each node after its parent. A missing parent or a cycle makes a root."""
    ordered: Tree = {}
    for start in parents:
        chain: dict[str, None] = {}
        above: str | None = start
        while above in parents and above not in ordered and above not in chain:
            chain[above] = None
            above = parents[above]
        above = above if above in ordered else None
        for node in reversed(chain):
            ordered[node], above = above, node
    return ordered
