"""Trees of turns as they come in an export, which may be damaged."""

from webapp.store.turns import Tree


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


def newest_leaf(parents: Tree, below: str | None) -> str | None:
    """Of a sound tree, oldest node first."""
    within = {below}
    for node, parent in parents_first(parents).items():
        if parent in within:
            within.add(node)
    leaves = within - set(parents.values())
    return next((node for node in reversed(parents) if node in leaves), None)
