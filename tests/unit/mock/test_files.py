import pytest

from webapp.mock.files import ScenarioFileError, load_scenarios

TOML = '[[scenario]]\nprompt = "tea"\ntext = """Café\nau lait"""\n'
JSON = '{"scenario": [\n{"prompt": "tea", "text": "Café\\nau lait"}]}'


@pytest.mark.parametrize(("name", "content"), [("a.toml", TOML), ("A.TOML", TOML), ("a.json", JSON)])
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_reads_a_file_however_it_was_saved(tmp_path, name, content, encoding, newline):
    (tmp_path / name).write_text(content, encoding=encoding, newline=newline)
    [scenario] = load_scenarios(tmp_path / name)
    assert (scenario.prompt, scenario.text) == ("tea", "Café\nau lait")


def test_a_recording_keeps_its_bytes_and_is_found_beside_the_file(tmp_path):
    recording = b"data: \xff\r\n\r\n"
    (tmp_path / "a.sse").write_bytes(recording)
    (tmp_path / "a.toml").write_text('[[scenario]]\nsse_file = "a.sse"')
    assert [load_scenarios(tmp_path / name)[0].raw for name in ("a.sse", "a.toml")] == [recording] * 2


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.toml", '[[scenario]]\ntext = "open', "end of document"),
        ("a.toml", "[[scenario]]\ntext = Hello", "line 2, column 8"),
        ("a.json", '{"scenario": [\n{"text": }]}', "line 2 column 10"),
        ("a.json", "[" * 100_000, "recursion"),
        ("a.toml", 'text = "Hello"', "[[scenario]]"),
        ("a.toml", TOML + '[[scenario]]\ntxt = "Hello"', "scenario 2: Object contains unknown field `txt`"),
        ("a.toml", '[[scenario]]\npace = "slow"', "scenario 1: Expected `float`, got `str` - at `$.pace`"),
        ("a.toml", '[[scenario]]\nblocks = [{type = "tool_use"}]', "`blocks[0]` needs a string `name`"),
        ("a.toml", TOML + 'cut_after = "tea"', "`cut_after` names the text 'tea'"),
        ("a.toml", '[[scenario]]\nsse_file = "gone.sse"', "gone.sse"),
        ("a.toml", TOML.encode("utf-16"), "save it as UTF-8"),
        ("a.yaml", "scenario:", ".toml, .json or .sse"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_broken_file_is_reported_with_the_place(tmp_path, name, content, words):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(ScenarioFileError) as error:
        load_scenarios(tmp_path / name)
    assert str(error.value).startswith(f"{tmp_path / name}: ")
    assert words in str(error.value)
