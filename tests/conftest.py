from webapp.testing.browser import browser_type_launch_args  # noqa: F401
