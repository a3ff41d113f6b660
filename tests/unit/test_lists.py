from webapp.settings import Settings
from webapp.store import files
from webapp.store.migrate import open_database


def test_a_list_may_be_longer_than_any_database_has_parameters(tmp_path):
    file = files.File('a "file"', "notes.txt", "text/plain", 2)
    with open_database(Settings(data_dir=tmp_path)).write() as connection:
        files.add(connection, "local", file, b"hi")
        assert files.find(connection, "local", [*map(str, range(300_000)), file.id]) == {file.id: file}
