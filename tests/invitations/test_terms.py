"""The map, the fog and the teams, from the first mail to the board."""


def test_the_first_mail_sets_fog_map_and_teams(friends):
    words = "2v2 with fog of war on the Europe map, me and Cat against Bob and Dan"
    offer = friends.offer("bob", "cat", "dan", body=words)
    assert "2 teams: Ann Lee and Cat Lee against Bob Lee and Dan Lee" in offer.words
    assert "on the map europe" in offer.words and "fog full" in offer.words
    friends.site.reply(offer, "yes, Bob and Cat vs Dan and me")
    for user in ("bob", "cat", "dan"):
        friends.say(user, "yes")
    assert "You play with dan" in friends.site.latest("ann").words


def test_a_term_that_cannot_be_taken_is_told_and_spoils_no_other(friends):
    offer = friends.offer("bob", body="2v2 on the Europa map, light fog?").words
    assert "Did you mean europe?" in offer and "of the teams is not in the terms" in offer
    assert "fog light" in offer and "on the map world" in offer and "yes, on the quick map" in offer


def test_words_that_change_nothing_are_named(friends):
    answer = friends.invite("cat", saying="Yes! Winner buys dinner")
    assert 'changed nothing: "winner buys dinner"' in answer.words
