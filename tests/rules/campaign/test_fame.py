def test_titles_and_rank_count_once_recognised(play):
    play.do("module.set", module="fame")
    play.do("fame.add", character=play.character("ann"), points=4)
    play.do("fame.add", character="ann", faction="fbi", points=-10)
    for title in ("malicious", "strong"):
        play.do("title.set", character="ann", title=title)
    context = {"target": play.character("spy", skills={"streetwise": 4}), "faction": "fbi", "purposes": ["intimidate"]}
    check = {"character": "ann", "skill": "command", "difficulty": 3, "context": context}
    play.set("ann", skills={"command": 1})

    assert play.ask("odds.check", **check)["difficulty"] == 5
    assert play.do("fame.recognise", character="ann", observer="spy", rolls="63 3 62 5") == {"successes": 2}
    assert play.ask("odds.check", **check)["difficulty"] == 3
    assert "knows them" in str(play.ask("module.panel", module="fame", character="ann"))
