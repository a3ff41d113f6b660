"""The app factory. Call it in a process that gevent has patched."""

import atexit
import importlib
import pkgutil

import flask

from webapp import background
from webapp.accounts import limits
from webapp.accounts.watch import Watch
from webapp.chat import deletion, files, visits
from webapp.chat.ask import Chat
from webapp.chat.search import index
from webapp.chat.upstreams import Upstreams
from webapp.gateway.service import Gateway
from webapp.replies.service import Replies
from webapp.settings import Settings
from webapp.store.migrate import open_database
from webapp.tools.toolbox import Toolbox
from webapp.usage.prices import Prices, load_overrides
from webapp.web import assets, errors, guards, headers, routes, streams
from webapp.web.context import Services
from webapp.web.exchange import FastJson, IdConverter


def create_app(settings: Settings) -> flask.Flask:
    app = flask.Flask("rillet", root_path=str(assets.ROOT), static_folder=None)
    app.extensions["rillet"] = start_services(settings)
    app.json = FastJson(app)
    for part in (guards, streams, headers, errors, assets):
        part.install(app)
    add_routes(app)
    return app


def add_routes(app: flask.Flask) -> None:
    app.url_map.converters["id"] = IdConverter
    for module in pkgutil.iter_modules(routes.__path__, f"{routes.__name__}."):
        app.register_blueprint(importlib.import_module(module.name).blueprint)


def start_services(settings: Settings) -> Services:
    database = open_database(settings)
    background.every(1, database.sync)
    background.every(1, lambda: deletion.erase_due(database))
    upstreams = Upstreams(database, settings)
    replies = Replies(database, Prices(load_overrides(settings.prices_file)), settings)
    # A search catches up by itself, so the index can wait for a crowd to leave.
    background.every(index.INDEX_SECONDS, lambda: None if replies.crowded else index.keep_up(database))
    toolbox = Toolbox(settings.data_dir)
    atexit.register(toolbox.close)
    background.every(600, lambda: files.forget_unused(database))
    background.every(600, lambda: limits.forget_expired(database))
    if settings.public_demo:
        background.every(1, lambda: visits.forget_expired(database))
    chat = Chat(settings, database, upstreams, replies, toolbox)
    gateway = Gateway(database, upstreams, replies)
    return Services(settings, database, upstreams, replies, toolbox, chat, gateway, Watch(database))
