import importlib
import pkgutil

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from tests.support.databases import environment_for
from webapp import store
from webapp.settings import Settings
from webapp.store.columns import metadata
from webapp.store.migrate import open_database


def test_the_migrations_build_the_schema_that_the_queries_use(rillet):
    for module in pkgutil.iter_modules(store.__path__, "webapp.store."):
        importlib.import_module(module.name)

    def compared(_item, name, kind, _reflected, _other):
        # The full-text index has tables of its own, and SQLite does not report an added column's ON DELETE.
        return name in metadata.tables if kind == "table" else kind != "foreign_key_constraint"

    url = environment_for(rillet.data_dir).get("DATABASE_URL")
    with open_database(Settings(data_dir=rillet.data_dir, database_url=url)).read() as connection:
        context = MigrationContext.configure(connection, opts={"include_object": compared})
        assert compare_metadata(context, metadata) == []
