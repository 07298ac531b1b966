use super::*;

#[test]
fn a_plotted_card_is_cast_for_free_only_from_its_plot() {
    let mut free = cast("robbery");
    free["manaCostString"] = "{0}".into();
    let spent = state(1, &[card("robbery", "Graveyard", "Highway Robbery")], &[free.clone()]);
    assert_eq!(action(Objective::Goldfish, &spent, &[])["type"], "PassPriority");

    let mut plotted = state(1, &[card("robbery", "Exile", "Highway Robbery")], &[free]);
    plotted["state"]["cards"]["robbery"]["isPlotted"] = true.into();
    assert_eq!(action(Objective::Goldfish, &plotted, &[1])["cardId"], "robbery");
}

#[test]
fn lava_darts_flashback_costs_a_mountain_although_the_engine_does_not_say() {
    let offer = json!({
        "actionType": "CastWithFlashback",
        "requiresTargets": true, "minTargets": 1, "targetCount": 1, "validTargets": ["us", "them"],
        "action": {"type": "CastSpell", "cardId": "dart", "alternativeCostType": "FLASHBACK"},
    });
    let cards = [
        card("dart", "Graveyard", "Lava Dart"),
        card("fresh", "Battlefield", "Mountain"),
        card("used", "Battlefield", "Mountain"),
    ];
    let mut frame = state(1, &cards, std::slice::from_ref(&offer));
    frame["state"]["cards"]["used"]["isTapped"] = true.into();
    let sent = action(Objective::Goldfish, &frame, &[1, 1]);
    assert_eq!(sent["additionalCostPayment"], json!({"sacrificedPermanents": ["used"]}));
    assert_eq!(sent["targets"], json!([{"type": "Player", "playerId": "them"}]));
    assert_eq!(
        action(Objective::Goldfish, &state(1, &cards[..1], &[offer]), &[])["type"],
        "PassPriority"
    );
}

#[test]
fn a_card_cast_from_exile_still_has_its_additional_cost() {
    let offers = [with(cast("prize"), json!({"sourceZone": "EXILE"}))];
    let cards = [card("prize", "Exile", "Grab the Prize"), card("land", "Hand", "Mountain")];
    let sent = duel(&state(1, &cards, &offers), &[1]);
    assert_eq!(sent["additionalCostPayment"], json!({"discardedCards": ["land"]}));
    assert_eq!(duel(&state(1, &cards[..1], &offers), &[])["type"], "PassPriority");
}

#[test]
fn an_unaffordable_action_and_madness_without_mana_reach_no_pilot() {
    let mut dear = cast("bolt");
    dear["isAffordable"] = false.into();
    let frame = state(1, &[card("bolt", "Hand", "Lightning Bolt")], &[dear]);
    assert_eq!(action(Objective::Duel, &frame, &[])["type"], "PassPriority");

    let offer = json!({
        "type": "YesNoDecision",
        "prompt": "Cast it for its madness cost?",
        "context": {"sourceId": "t"},
    });
    let cards = [card("t", "Exile", "Fiery Temper"), card("land", "Battlefield", "Mountain")];
    assert_eq!(
        action(Objective::Duel, &deciding(&offer, &cards[..1]), &[])["response"]["choice"],
        false
    );
    assert_eq!(
        action(Objective::Duel, &deciding(&offer, &cards), &[0])["response"]["choice"],
        true
    );
}

#[test]
fn a_snacker_that_returned_too_late_does_not_attack() {
    let declare = json!({
        "actionType": "DeclareAttackers", "action": {"type": "DeclareAttackers"},
        "validAttackers": ["s"], "validAttackTargets": ["them"],
    });
    let draws = json!({"type": "cardDrawn", "isYours": true, "description": "You drew 3 cards"});
    let [discard, entry] =
        ["cardDiscarded", "permanentEntered"].map(|kind| json!({"type": kind, "cardId": "s"}));
    let mut frame = state(1, &[card("s", "Battlefield", "Sneaky Snacker")], &[declare]);
    frame["events"] = json!([discard, draws, entry]);
    assert_eq!(action(Objective::Goldfish, &frame, &[1])["attackers"], json!({"s": "them"}));
    frame["events"] = json!([draws, discard, entry]);
    assert_eq!(action(Objective::Goldfish, &frame, &[])["attackers"], json!({}));
}

#[test]
fn a_discard_may_stop_early_only_with_the_card_that_excuses_it() {
    let decision = json!({
        "type": "SelectCardsDecision", "prompt": "Discard", "options": ["bolt", "dart", "land"],
        "minSelections": 1, "maxSelections": 2,
        "conditionalMinimums":
            [{"requiredSelections": 2, "minimumSelections": 1, "matchingOptions": ["land"]}],
    });
    let cards = [
        card("dart", "Hand", "Lava Dart"),
        card("bolt", "Hand", "Lightning Bolt"),
        card("land", "Hand", "Mountain"),
    ];
    let frame = deciding(&decision, &cards);
    assert_eq!(options_after(&frame, &[0]), ["Lightning Bolt", "Mountain"]);
    assert_eq!(options_after(&frame, &[2]), ["Lava Dart", "Lightning Bolt", "done"]);
    assert_eq!(duel(&frame, &[2, 2])["response"]["selectedCards"], json!(["land"]));
}

#[test]
fn a_selection_keeps_within_its_limits_on_names_and_mana_value() {
    let cards = [
        card("a", "Graveyard", "Guttersnipe"),
        card("b", "Graveyard", "Lightning Bolt"),
        card("c", "Graveyard", "Lightning Bolt"),
    ];
    let mut decision =
        json!({"type": "SelectCardsDecision", "options": ["a", "b", "c"], "maxSelections": 3});
    decision["onePerCardName"] = true.into();
    assert_eq!(options_after(&deciding(&decision, &cards), &[1]), ["Guttersnipe", "done"]);
    decision["onePerCardName"] = false.into();
    decision["maxTotalManaValue"] = 3.into();
    assert_eq!(options_after(&deciding(&decision, &cards), &[1]), ["Lightning Bolt", "done"]);
}

#[test]
fn the_legend_rule_asks_which_to_lose() {
    let decision = json!({
        "type": "SelectCardsDecision", "prompt": "Choose which one to keep (legend rule)",
        "options": ["old", "new"], "minSelections": 1, "maxSelections": 1,
    });
    let cards = ["old", "new"].map(|id| card(id, "Battlefield", "Guttersnipe"));
    let mut harness = seat(Objective::Duel);
    harness.hear(&deciding(&decision, &cards));
    assert_eq!(message(&mut harness, &[0])["action"]["response"]["selectedCards"], json!(["new"]));
    assert_eq!(harness.last_request().kind.as_str(), "sacrifice");
}

#[test]
fn a_colour_is_a_mode_in_lower_case() {
    let decision = json!({"type": "ChooseColorDecision", "availableColors": ["RED", "BLUE"]});
    assert_eq!(options_after(&deciding(&decision, &[]), &[]), ["red", "blue"]);
}

#[test]
fn ways_to_play_one_card_do_not_fold_into_one_option() {
    let offer = |id, description: &str, zone: &str| {
        with(cast(id), json!({"description": description, "sourceZone": zone}))
    };
    let cards = [card("held", "Hand", "Lava Dart"), card("exiled", "Exile", "Lava Dart")];
    let offers = [
        offer("held", "Cast it", "HAND"),
        offer("held", "Cast it (Behold)", "HAND"),
        offer("exiled", "Cast it", "EXILE"),
    ];
    assert_eq!(
        options_after(&state(1, &cards, &offers), &[]),
        ["pass", "Lava Dart", "Lava Dart Cast it (Behold)", "Lava Dart from exile"]
    );
}

#[test]
fn a_cast_that_can_target_only_our_own_side_may_be_taken_back() {
    let mut offer = cast("bolt");
    offer["targetRequirements"] =
        json!([{"minTargets": 1, "maxTargets": 1, "validTargets": ["us"]}]);
    let frame = state(1, &[card("bolt", "Hand", "Lightning Bolt")], &[offer]);
    assert_eq!(action(Objective::Duel, &frame, &[1, 1])["type"], "PassPriority");
    assert_eq!(action(Objective::Duel, &frame, &[1, 0])["targets"][0]["playerId"], "us");
}
