"""The index itself: snippets agree with it, and a purge clears it whatever shape its segments are in."""

import random

import pytest
import sqlalchemy as sa
from hypothesis import example, given, settings
from hypothesis import strategies as st

from webapp.chat.search import snippets
from webapp.chat.search.words import phrases_in, words_in
from webapp.settings import Settings
from webapp.store import conversations
from webapp.store.fulltext import fts5
from webapp.store.fulltext import sqlite as fulltext
from webapp.store.migrate import open_database
from webapp.store.schema import search_entries

PARTS = st.text('aAéßﬁİ小溪がｶﾞ한कि🌧\u0301\u200d\x00_-"*(', min_size=1, max_size=8)


def add(connection, entry_id, words):
    if not conversations.find(connection, "local", "c"):
        conversations.insert(connection, conversations.Conversation("c", "local", "", {}, 0, 0))
    connection.execute(search_entries.insert().prefix_with("OR IGNORE"), {"id": entry_id, "conversation_id": "c"})
    fulltext.add(connection, {entry_id: words})


def matching(connection, phrases):
    return sa.select(search_entries.c.id).where(search_entries.c.id.in_(fulltext.matches(connection, phrases)))


@pytest.fixture(scope="module")
def connection(tmp_path_factory):
    with open_database(Settings(data_dir=tmp_path_factory.mktemp("index"))).write() as connection:
        add(connection, 2, "")  # FTS5 cannot take back a new table as far as a savepoint.
        yield connection


@settings(max_examples=150, derandomize=True, database=None, deadline=None)
@given(st.sampled_from([0, 495, 499, 1500, 7995, 7999, 20_000]), PARTS, PARTS, PARTS)
@example(495, "AAAAßがﬁ", "A", "AA")  # Folding moves the hit over the edge of a block.
def test_any_part_of_a_text_finds_it_and_is_marked(connection, lead, before, query, after):
    text, phrases = f"{'- ' * lead}{before} {query} {after}", phrases_in(query)
    if phrases:
        with connection.begin_nested() as savepoint:
            add(connection, 1, words_in(text))
            assert connection.scalars(matching(connection, phrases)).all() == [1]
            assert fulltext.matches_among(connection, phrases, [1, 2]) == [1]
            savepoint.rollback()
        assert any(piece["match"] for piece in snippets.snippet(text, snippets.pattern_for(phrases)))


class Index:
    def __init__(self, folder):
        self._folder, self._database = folder, open_database(Settings(data_dir=folder))

    def add(self, entry_id, words):
        with self._database.write() as connection:
            add(connection, entry_id, " ".join(words))

    def erase(self, *words):
        for word in words:
            with self._database.write() as connection:
                fulltext.remove(connection, matching(connection, phrases_in(word)))
        assert fulltext.purge(self._database)

    def sql(self, statement):
        with self._database.read() as connection:
            return connection.exec_driver_sql(statement).all()

    def find(self, query):
        with self._database.snapshot() as connection:
            return connection.scalars(matching(connection, phrases_in(query))).all()

    def on_disk(self, words):
        """By their ends, since the index stores a word's start as a reference to the word before."""
        stored = b"".join(file.read_bytes() for file in self._folder.iterdir())
        return {word for word in words if word[8:].encode() in stored}


@pytest.fixture
def index(tmp_path, monkeypatch):
    monkeypatch.setattr(fts5, "SMALL_INDEX_PAGES", 0)  # So that a purge merges, as it does in a large one.
    monkeypatch.setattr(fulltext, "PART_BITS", 4)
    return Index(tmp_path)


@pytest.mark.parametrize("seed", range(2))
def test_a_purge_leaves_no_deleted_word(index, seed):
    chance, kept = random.Random(seed), []
    for entry_id in range(1, 25):
        kept.append(f"{chance.getrandbits(96):024x}")
        index.add(
            entry_id,
            [kept[-1], *(f"{chance.getrandbits(32):x}" for _ in range(chance.choice([1, 100, 5000])))],
        )
        if chance.random() < 0.4:
            gone = chance.sample(kept, chance.randint(1, len(kept)))
            kept = [word for word in kept if word not in gone]
            index.erase(*gone)
            assert index.on_disk(gone + kept) == set(kept)


def test_a_purge_of_the_only_entry_leaves_nothing_time_after_time(index):
    for entry_id in range(1, 6):
        word = f"{entry_id}unmistakablesecret{entry_id}"
        index.add(entry_id, [word])
        index.erase(word)
        assert not index.on_disk([word])


def test_purges_do_not_grow_the_index_s_structure_without_end(index, monkeypatch):
    monkeypatch.setattr(fts5, "MOST_STRUCTURE_BYTES", 40)
    index.add(1, [f"w{number}" for number in range(5000)])
    for _ in range(30):
        index.add(2, ["brief"])
        index.erase("brief")
    assert index.sql("SELECT length(block) FROM search_words_0_data WHERE id = 10") < [(60,)]


def test_a_purge_touches_only_the_parts_that_lost_something_and_drops_empty_ones(index, monkeypatch):
    monkeypatch.setattr(fulltext, "MOST_IN_A_UNION", 2)
    for entry_id, word in {1: "alder", 16: "birch", 17: "cedar", 32: "damson"}.items():
        index.add(entry_id, ["tree", word])
    assert index.find("tree") == [1, 16, 17, 32]
    first_part = index.sql("SELECT * FROM search_words_0_data")
    index.erase("birch", "damson")
    assert index.sql("SELECT * FROM search_words_0_data") == first_part
    assert index.sql("SELECT * FROM search_parts") == [(0, 0), (1, 0)]
    assert index.find("tree") == [1, 17]


def test_a_full_part_is_left_in_one_segment(index):
    for entry_id in range(13, 19):
        index.add(entry_id, ["tree"])
    segments = [index.sql(f"SELECT count(DISTINCT segid) FROM search_words_{part}_idx") for part in (0, 1)]
    assert segments == [[(1,)], [(3,)]]


def test_a_purge_survives_another_process_dropping_its_part(index, monkeypatch):
    index.add(1, ["alder"])
    index.add(2, ["birch"])
    forget_removed = fts5.Fts5.forget_removed

    def overtaken(*arguments):
        index.erase("birch")
        forget_removed(*arguments)

    monkeypatch.setattr(fts5.Fts5, "forget_removed", overtaken)
    index.erase("alder")
    assert index.sql("SELECT * FROM search_parts") == []
