import pytest

from scripts import refresh_docs

SINGLES = '$ daifugo moves --hand "3c 5d 7h 9s Jc"\n'


def block(language, body):
    return f"```{language}\n{body}```\n"


@pytest.fixture
def refreshed(tmp_path):
    def run(text, in_full=False):
        (tmp_path / "page.md").write_text(text)
        return refresh_docs.run_page(tmp_path / "page.md", in_full=in_full).text

    return run


@pytest.mark.parametrize(
    ("shown", "right"),
    [
        ("", "3c\n5d\n7h\n9s\nJc\n"),
        ("3c\n5d\n7h\n9s\n\n", "3c\n5d\n7h\n9s\nJc\n\n"),
        ("...\n7h\n...\n", "...\n7h\n...\n"),
        ("x\n...\ny\nz\n", "3c\n...\n9s\nJc\n"),
        ("3c\n...\n7x\n...\n", "3c\n...\n7h\n...\n"),
    ],
)
def test_outputs_are_rewritten_and_keep_their_elisions(refreshed, shown, right):
    assert refreshed(block("console", SINGLES + shown)) == block("console", SINGLES + right)


def test_a_command_fails_only_if_the_page_says_so(refreshed):
    with pytest.raises(AssertionError, match="exit status 2"):
        refreshed(block("console", "$ daifugo moves\n"))
    with pytest.raises(AssertionError, match="exit status 0"):
        refreshed(block("console", "$ daifugo moves --hand 3c  # exit status 2\n"))
    assert "Error: Missing" in refreshed(block("console", "$ daifugo moves  # exit status 2\n"))


def test_blocks_share_a_folder_and_their_names(refreshed):
    page = (
        block("console", "$ daifugo moves \\\n  --hand 3c > out.txt\n")
        + block("console", '$ daifugo moves --hand "3c 4c" | head -1\n3c\n')
        + block("python", "# mine.py\nMOVE = open('out.txt').readline()\n")
        + block("python", "import mine\n")
        + block("sh", "false\n")
        + block("pycon", ">>> move = mine.MOVE.strip()\n")
        + block("pycon", ">>> move\n'3c'\n")
    )
    assert refreshed(page) == page
    with pytest.raises(AssertionError, match="'4c'"):
        refreshed(page.replace("--hand 3c", "--hand 4c"))


def test_a_slow_block_is_tiny_unless_run_in_full(refreshed):
    command = "$ daifugo simulate greedy greedy greedy greedy -n 72 --record r\n"
    slow = "<!-- slow -->\n" + block("console", command + "stale\n")
    count = "import pathlib\nassert len(pathlib.Path('r').read_text().splitlines()) == {}\n"
    assert "stale" in refreshed(slow + block("python", count.format(64)))
    assert "stale" not in refreshed(slow + block("python", count.format(72)), in_full=True)


def test_linked_pictures_are_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(refresh_docs, "IMAGES", tmp_path / "images")
    draw = "import pathlib\nfor name in 'ab':\n    pathlib.Path(name + '.svg').write_text(name)\n"
    (tmp_path / "page.md").write_text(block("python", draw) + "![A](images/a.svg)\n")
    refresh_docs.refresh(tmp_path / "page.md")
    assert {file.name: file.read_text() for file in refresh_docs.IMAGES.iterdir()} == {"a.svg": "a"}
