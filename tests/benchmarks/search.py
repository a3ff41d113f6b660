"""Search on 20,000 messages, over HTTP: python -m tests.benchmarks.search [--postgres]"""

import contextlib
import functools
import sys
import tempfile

from tests.benchmarks.histories import Writer, milliseconds
from tests.support.databases import all_on_postgres
from tests.support.library import Library
from webapp.testing import RilletProcess

TARGET_MS = 100


def main():
    writer = Writer()
    with tempfile.TemporaryDirectory() as folder, RilletProcess(folder) as server:
        library = Library(server)
        assert library.import_(writer.export(1000, 10))["imported"] == 1000
        slowest = 0
        for query in (
            writer.words[5000],
            "the",
            "th",
            "a",
            "the of and",
            "it is in the",
            "的",
            "小溪",
            "的一是",
        ):
            assert library.page(q=query)["conversations"]
            median, worst = milliseconds(functools.partial(library.page, q=query))
            print(f"{query!r}: median {median:.0f} ms, slowest {worst:.0f} ms")
            slowest = max(slowest, median)
        print(f"The slowest median is {slowest / TARGET_MS:.2f} of the target of {TARGET_MS} ms")


if __name__ == "__main__":
    with all_on_postgres() if "--postgres" in sys.argv else contextlib.nullcontext():
        main()
