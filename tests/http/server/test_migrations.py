import importlib
import pkgutil

import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from webapp import store
from webapp.store.columns import metadata


def test_the_migrations_build_the_schema_that_the_queries_use(rillet):
    for module in pkgutil.iter_modules(store.__path__, "webapp.store."):
        importlib.import_module(module.name)

    def compared(_item, name, kind, _reflected, _other):
        # The full-text index has tables of its own, and SQLite does not report an added column's ON DELETE.
        return name in metadata.tables if kind == "table" else kind != "foreign_key_constraint"

    engine = sa.create_engine(f"sqlite:///{rillet.data_dir}/rillet.db", poolclass=sa.NullPool)
    with engine.connect() as connection:
        context = MigrationContext.configure(connection, opts={"include_object": compared})
        assert compare_metadata(context, metadata) == []
