web: rillet --host 0.0.0.0 --no-browser
