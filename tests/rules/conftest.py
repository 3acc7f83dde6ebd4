import pytest

from support.play import Play, RulesPlay

NEED_A_TABLE = {
    "test_a_blind_roller_learns_only_that_the_roll_was_made",
    "test_a_check_s_odds_match_the_roller",
    "test_a_command_and_its_preview_are_refused_in_the_same_words",
    "test_a_hidden_option_is_refused_as_a_missing_one_is",
    "test_a_hidden_rival_stays_hidden",
    "test_a_hidden_thrower_s_miss_is_news_to_nobody",
    "test_a_menus_refused_options_come_with_their_reasons",
    "test_a_part_costs_the_sum_of_its_rungs",
    "test_a_player_sees_nothing_of_a_change_that_opens_no_power",
    "test_a_reaction_prompt_s_chances_match_the_roller",
    "test_an_attack_s_odds_match_the_roller",
    "test_by_default_a_player_is_asked_only_if_something_beats_standing_still",
    "test_every_advance_warns_of_the_points_it_takes",
    "test_every_offer_is_what_happens",
    "test_every_rating_of_a_part_adds_the_price_that_is_listed_beside_it",
    "test_everyone_s_risk_matches_the_roller",
    "test_everything_sells_for_half_its_price",
    "test_giving_and_changing_armour_conserve_things",
    "test_it_is_stored_with_the_table",
    "test_no_option_is_blamed_for_what_is_wrong_elsewhere",
    "test_nothing_a_player_reads_in_an_exchange_names_a_masked_attacker",
    "test_nothing_that_players_and_spectators_can_learn_changes_with_the_gms_secrets",
    "test_only_members_know_of_it",
    "test_only_the_entry_at_fault_in_a_list_is_blamed",
    "test_players_leave_the_gm_room_however_many_seats_they_take",
    "test_ready_for_anything_dodges_the_unseen_and_does_not_name_them",
    "test_removing_a_pilot_in_a_fight_leaves_nothing_dangling",
    "test_the_fields_share_the_time_and_the_rest_go_untried",
    "test_the_gm_rolls_search_in_secret_without_the_tricks_own_penalty",
    "test_the_time_passes_as_the_gms_and_asks_the_player_nothing",
    "test_undo_brings_back_the_prompt_and_the_time_to_go",
    "test_undo_brings_them_back_from_the_end_of_the_fight",
    "test_undo_gives_back_the_karma_and_the_prompt",
    "test_whatever_happens_while_a_prompt_is_open_the_attack_lands_once",
}


@pytest.fixture
def play(request):
    """The rules alone, unless the test is marked `table`."""
    on_a_table = request.node.get_closest_marker("table") or request.node.originalname in NEED_A_TABLE
    return Play() if on_a_table else RulesPlay()
