"""The list's first and last page, as the store grows: python -m tests.benchmarks.conversation_list"""

import contextlib
import functools
import tempfile

from tests.benchmarks.histories import Writer, milliseconds
from tests.support.library import Library
from webapp.testing import RilletProcess


def last_cursor(library):
    cursor = None
    while following := library.page(cursor=cursor)["next"]:
        cursor = following
    return cursor


def main():
    with contextlib.ExitStack() as stack:
        libraries = {}
        for size in (10, 50, 10_000):  # 50 fill a page.
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            libraries[size] = Library(stack.enter_context(RilletProcess(folder)))
            assert libraries[size].import_(Writer().export(size, 1))["imported"] == size
        times = {size: milliseconds(library.page, 200)[0] for size, library in libraries.items()}
        for size, median in times.items():
            print(f"{size:,} conversations: {median:.1f} ms, {median / times[10]:.2f} times as long as with 10")
        largest = libraries[10_000]
        median, _ = milliseconds(functools.partial(largest.page, cursor=last_cursor(largest)), 200)
        print(f"The last page of 10,000: {median:.1f} ms")


if __name__ == "__main__":
    main()
