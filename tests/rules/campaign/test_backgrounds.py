import pytest


@pytest.fixture(autouse=True)
def _on(play):
    play.do("module.set", module="backgrounds")


def test_only_a_current_background_passes_the_maximums(play):
    play.character("ann", attributes={"presence": 4})
    play.do("background.take", character="ann", background="nightlife-host", abandoned=True)
    assert play["ann"].attributes["presence"] == 4
    play.do("background.take", character="ann", background="celebrity")
    assert play["ann"].attributes["presence"] == 5


def test_a_chemist_gets_drugs_at_list_price_while_current(play):
    play.do("goods.set", item="tent", availability=6, index=3, kinds=["drug"])
    play.do("background.take", character=play.character("ann"), background="chemist")
    assert "background.abandon" in str(play.ask("module.panel", module="backgrounds", character="ann"))
    current = play.ask("goods.quote", character="ann", item="tent")
    play.do("background.abandon", character="ann", background="chemist")
    after = play.ask("goods.quote", character="ann", item="tent")
    assert [(each["availability"], each["price"]) for each in (current, after)] == [(4, 150), (6, 450)]
