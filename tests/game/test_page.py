"""The page of a match, in a real browser where there is one."""

import html
import json
import re
from pathlib import Path

import pytest

import daifugo_sim as ds
from daifugo_sim.game.game import history_of
from scripts import browser

RULES = "japanese+give=7+discard=T+bomb=Q+jokers=2"
NAME = "</script><img src=x onerror=\"document.title='run'\"><!--$x"
SUITS = {"clubs": "c", "diamonds": "d", "hearts": "h", "spades": "s"}

# What a person would do and see, added to the end of a page.
HANDS_AND_EYES = """
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const one = (selector) => document.querySelector(selector);
const labels = (within) => all(".card", within).map((card) => card.getAttribute("aria-label"));
const press = (key) => dispatchEvent(new KeyboardEvent("keydown", { key }));
const choose = (value) =>
  Object.assign(one("#viewer"), { value }).dispatchEvent(new Event("change"));
const click = (id) => one(`#${id}`).click();
const look = () => ({
  told: one("#told").textContent, held: all("#seats li").map(labels),
  top: all("#plays:not(.cleared) > :last-child").flatMap(labels),
  verdict: one("#verdict").innerText,
});
"""


@pytest.fixture
def seen(tmp_path):
    """The value of an expression in a page that is open at a phone's width."""
    if not browser.CHROMIUM:
        pytest.skip("It needs chromium.")

    def value_of(page, expression):
        script = f"{HANDS_AND_EYES} parent.postMessage(JSON.stringify({expression}), '*');"
        frame = html.escape(f"{page}<script>{{{script}}}</script>")
        (file := tmp_path / "phone.html").write_text(
            "<meta charset=utf-8><script>onmessage = ({data}) => document.body.textContent = data"
            f'</script><iframe width=360 height=640 srcdoc="{frame}"></iframe>',
            "utf-8",
        )
        dom = browser.opened(file.as_uri(), "--dump-dom", "--virtual-time-budget=5000")
        return json.loads(html.unescape(re.search("<body>(.*)</body>", dom, re.S)[1]))

    return value_of


def cards(labels):
    """Card text, less any cards that lie face down."""
    words = (label.replace("10", "T").split() for label in labels if label != "hidden card")
    return " ".join(each[0] + SUITS[each[2]] if each[1:] else "JK" for each in words)


def test_it_draws_every_position_and_shows_a_seat_only_what_it_knew(seen):
    game = ds.replay(["random"] * 4, seed=3, rules=RULES, hands=2)
    steps = "Array.from({length: 250}, () => [look(), press('ArrowRight')][0])"
    walk = f"(choose(who), press('Home'), {steps})"
    everyone, as_one = seen(game.html(), f"['', '1'].map((who) => {walk})")
    pairs = {
        re.match(r"Hand (\d), turn (\d+)|", a["told"]).groups(): (a, b)
        for a, b in zip(everyone, as_one, strict=True)
    }
    compared = known = 0
    for state in history_of(game).positions():
        if (key := (str(state.hand_number), str(state.turn - 1))) in pairs and state.phase:
            (whole, own), view = pairs[key], ds.View(*state.look(1))
            assert [*map(cards, whole["held"])] == [*map(ds.format_cards, state.held)]
            assert ds.parse_cards(cards(whole["top"])) == ds.cards(state.table.top)
            assert [*map(len, own["held"])] == [*map(ds.size, state.held)]
            shown = [ds.parse_cards(cards(each)) for each in own["held"]]
            assert shown.pop(1) == view.hand
            given = view.gave | view.handed_on[0] | view.handed_on[2] | view.handed_on[3]
            assert [each & ~given for each in shown] == [0, 0, 0]
            compared, known = compared + 1, known + any(shown)
    assert compared > 80 > known > 0
    gifts = {
        each["told"].partition(": ")[2] for each in as_one if re.search("gives|pays", each["told"])
    }
    assert {"seat 1" in gift for gift in gifts if "card" in gift} == {False}
    assert {"seat 1" in gift for gift in gifts if "card" not in gift} == {True}
    assert "inner" in everyone[-1]["told"]


def test_a_review_on_a_phone_by_keys_and_buttons_with_a_name_that_stays_text(seen):
    record = ds.replay(["greedy"] * 4, seed=1, hands=2).to_record() | {"players": [NAME * 3] * 4}
    review = ds.review(record, seat=0, seed=1, playouts=2000)
    clear = review[review["clear"]]
    found = seen(
        review.html(),
        """{
        byKey: all("#mistakes button").map(() => (press("m"), look())),
        byButton: all("#mistakes button").map((button) => (button.click(), look())),
        home: press("Home"),
        hands: ["hand-on", "next", "back", "hand-back"].map((id) => (click(id), look().told)),
        ofAnother: (choose("2"), press("m"), look().verdict),
        dots: all("#graph circle:not(.mistake)").length, scores: all("#graph rect").length,
        overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
        images: all("img").length, name: one("#seats b").textContent,
        }""",
    )
    assert found["byKey"] == found["byButton"] != []
    for row, shown in zip(clear.itertuples(), found["byKey"], strict=True):
        assert shown["told"].startswith(f"Hand {row.hand}{f', turn {row.turn}' * (row.turn > 0)}:")
        assert f"cost {row.loss:.2f} points" in shown["verdict"]
    told = [(each[:6], "dealt" in each) for each in found["hands"]]
    assert told == [("Hand 2", True), ("Hand 2", False), ("Hand 2", True), ("Hand 1", True)]
    assert (found["dots"], found["scores"], found["ofAnother"]) == (len(review), 2, "")
    assert (found["overflow"], found["images"], found["name"]) == (0, 0, f"seat 0 ({NAME * 3})")


@pytest.mark.parametrize(("rules", "seats"), [("uecda", 5), (RULES, 6)])
def test_five_hands_are_small_and_need_no_network(rules, seats):
    page = ds.replay(["random"] * seats, seed=1, rules=rules).html()
    assert len(page.encode()) < 300_000
    assert not re.search(r"https?:|\b(src|href)=|@import|url\(", page)


def test_a_notebook_gets_the_page_at_the_games_position():
    game = ds.Game.from_position(["4c 8d Ks", "5d 9d", "7h Jh"], table="6c")
    game.play("Ks")
    assert 'sandbox="allow-scripts"' in game._repr_html_()
    assert html.escape(game.html()) in game._repr_html_()
    assert '"plays":[[2,"6c"],[0,"Ks"]]' in game.html()
    assert '"start":1' in game.html()


def test_the_commands_write_it_and_replace_nothing_else(daifugo):
    Path("m").write_text(
        record := daifugo("replay tips tips tips --seed 1 --hands 1 --format json").out
    )
    assert daifugo("replay m --html a.html").out == "Wrote a.html.\n"
    assert Path("a.html").read_text("utf-8") == ds.replay("m").html()
    assert daifugo("review m --seat 1 --playouts 100 --html a.html").status == 0
    assert '"review":{"seat":1' in Path("a.html").read_text("utf-8")
    for path, words in [("m", "End its name in .html"), ("nowhere/a.html", "a folder")]:
        ran = daifugo(f"replay m --html {path}")
        assert (ran.status, words in ran.err, Path("m").read_text()) == (2, True, record)
