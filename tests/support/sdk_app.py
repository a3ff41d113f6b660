"""A streaming app that has nothing to do with Rillet: Flask and the official SDK."""

import anthropic
from flask import Flask, request

PAGE = """<output></output><script type="module">
const response = await fetch("/answer" + location.search);
for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
  document.querySelector("output").append(text);
}
</script>"""


def create_app():
    app, client = Flask(__name__), anthropic.Anthropic()

    def stream(question):
        messages = [{"role": "user", "content": question}]
        with client.messages.stream(model="claude-sonnet-5-6", max_tokens=1024, messages=messages) as reply:
            yield from reply.text_stream

    app.add_url_rule("/", "page", lambda: PAGE)
    app.add_url_rule("/answer", "answer", lambda: stream(request.args["question"]))
    return app
