"""What people say around a request, and what they are told when the server cannot do it."""

import pytest


@pytest.mark.parametrize("words", ["Yes, delete it", "Yes\nDelete it all", "Yes\nWAIT"])
def test_a_closed_account_is_told_goodbye(mastered, words):
    answer = mastered.reply(mastered.order("ann", "delete my account"), words)
    assert answer.subject.endswith("Goodbye") and "not clear" not in answer.words


@pytest.mark.parametrize(
    "words", ["No wait, I will stay", "Sorry, that was a mistake", "No, forget all that"]
)
def test_second_thoughts_are_a_no_and_take_back_no_orders(mastered, words):
    mastered.order("ann", mastered.bot_orders("ann"))
    before = mastered.export()
    assert "Nothing is changed" in mastered.reply(mastered.order("ann", "I give up"), words).subject
    assert mastered.export() == before


def test_a_person_who_is_understood_and_refused_is_not_muted(mastered):
    asked = ["Can we have more time?", "Can I add my brother?", "Can we pause?", "Give everyone another day"]
    answers = [mastered.order("ann", words) for words in asked]
    assert all("PRESS master" in each.words and "automatic" not in each.words for each in answers)
    assert "The turn is waiting for ann, bob and carl." in mastered.order("ann", "Who has moved?").words


def test_a_master_who_names_no_length_is_asked_about_a_day(mastered):
    question = mastered.order("meg", "Can we have more time?")
    assert "1 day later" in mastered.reply(question, "yes").words


def test_a_robot_whose_note_reads_as_a_request_is_muted(mastered):
    answers = [mastered.order("ann", f"I'm on holiday over Easter. Ticket {each}") for each in range(7)]
    assert answers.index(None) == 6


def test_a_mail_of_mere_words_is_told_what_else_it_can_do(mastered):
    told = mastered.order("ann", "Is this thing working?").words
    assert all(words in told for words in ("HELP tells", '"PRESS name" or "PRESS master"'))


def test_words_for_a_player_go_only_after_a_yes(mastered):
    receipt = mastered.order("ann", f"{mastered.bot_orders('ann')}\nAnd tell Bob I will leave him alone")
    [question] = [mail for mail in mastered.news if mail is not receipt]
    assert receipt.kind == "receipt" and question.to == receipt.to
    mastered.reply(question, "yes")
    assert "| I'll leave him alone" in mastered.latest("bob", "press").text


def test_orders_in_a_sentence_for_a_player_are_not_offered_to_him(mastered):
    order = mastered.bot_orders("ann").splitlines()[0]
    answer = mastered.order("ann", f"Tell Bob hello, {order}")
    assert mastered.news == [answer] and "this: PRESS bob: hello ENDPRESS" in answer.words


def test_scrap_that_undoes_only_the_mail_whose_receipt_it_answers(mastered):
    orders = mastered.bot_orders("ann")
    first, second = mastered.order("ann", orders), mastered.order("ann", f"{orders.split()[0]} 1")
    assert "not clear what this takes back" in mastered.reply(first, "Actually no, scrap that").words
    assert "last mail is undone" in mastered.reply(second, "Actually no, scrap that").words


def test_the_last_report_warns_and_a_lost_game_offers_a_rematch(club):
    club.start("ann bot")
    warned = []
    for _ in range(3):
        warned.append("Miss this turn too" in club.latest("ann").words[:120])
        club.tick(days=3, minutes=1)
    assert warned == [False, False, True]
    told = club.order("ann", "I am back now, can I have my seat back?")
    assert "REMATCH" in told.words and "has begun" in club.reply(told, "REMATCH").subject
