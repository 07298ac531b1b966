use super::*;

fn action(objective: Objective, frame: &Value, choices: &[usize]) -> Value {
    let mut harness = seat(objective);
    harness.hear(frame);
    message(&mut harness, choices)["action"].clone()
}

fn deciding(decision: &Value, cards: &[PlacedCard]) -> Value {
    let mut frame = state(1, cards, &[]);
    frame["pendingDecision"] = decision.clone();
    frame
}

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
        "actionType": "DeclareAttackers", "action": {},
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

/// With these choices, the response to the decision has at least the `expected` fields.
#[track_caller]
fn assert_response(decision: Value, choices: &[usize], expected: Value) {
    let response = &action(Objective::Duel, &deciding(&decision, &[]), choices)["response"];
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(response[field], *value, "{response}");
    }
}

#[test]
fn every_kind_of_choice_has_a_response_from_its_own_lists() {
    assert_response(json!({"type": "BatchYesNoDecision"}), &[0], json!({"choice": true}));
    let search = json!({
        "type": "SearchLibraryDecision", "options": ["z", "y"], "maxSelections": 1,
        "cards": {"z": {"name": "Mountain"}, "y": {"name": "Guttersnipe"}},
    });
    assert_response(search, &[0], json!({"selectedCards": ["y"]}));
    let targets = json!({
        "type": "ChooseTargetsDecision", "legalTargets": {"0": ["us", "them"]},
        "targetRequirements": [{"index": 0, "minTargets": 1, "maxTargets": 1}],
    });
    assert_response(targets, &[1], json!({"selectedTargets": {"0": ["them"]}}));
    let option = json!({
        "type": "ChooseOptionDecision", "prompt": "Choose (1 of 1)", "options": ["a", "Done"],
    });
    assert_response(option, &[], json!({"optionIndex": 0}));
    let modes = json!({
        "type": "ChooseModeDecision", "minModes": 1, "maxModes": 1,
        "modes": [{"index": 0, "text": "a", "available": false}, {"index": 1, "text": "b"}],
    });
    assert_response(modes, &[], json!({"selectedModes": [1]}));
    let budget = json!({
        "type": "BudgetModalDecision", "budget": 4, "modes": [{"cost": 2, "description": "a"}],
    });
    assert_response(budget, &[0, 0], json!({"selectedModeIndices": [0, 0]}));
    let color = json!({"type": "ChooseColorDecision", "availableColors": ["RED", "BLUE"]});
    assert_response(color, &[1], json!({"color": "BLUE"}));
    let replacement = json!({
        "type": "ChooseReplacementDecision",
        "fromOptions": ["a"], "toOptions": ["a", "b"], "allowedToByFrom": [[1]],
    });
    assert_response(replacement, &[], json!({"fromIndex": 0, "toIndex": 1}));
    let number = json!({"type": "ChooseNumberDecision", "minValue": 1, "maxValue": 3});
    assert_response(number, &[2], json!({"number": 3}));
    let mana = json!({"type": "SelectManaSourcesDecision", "canDecline": true});
    assert_response(mana, &[1], json!({"autoPay": false, "declined": true}));
}

#[test]
fn orders_damage_and_piles_are_settled_without_a_pilot() {
    let order = json!({"type": "OrderObjectsDecision", "objects": ["a", "b"]});
    assert_response(order, &[], json!({"orderedObjects": ["a", "b"]}));
    let library = json!({"type": "ReorderLibraryDecision", "cards": ["a", "b"]});
    assert_response(library, &[], json!({"orderedObjects": ["a", "b"]}));
    let damage = json!({"type": "AssignDamageDecision", "defaultAssignments": {"a": 2}});
    assert_response(damage, &[], json!({"assignments": {"a": 2}}));
    let combat = json!({
        "type": "CombatResolutionDecision", "playerId": "us",
        "edges": [{"id": "e", "amount": 2, "editableBy": "us"}, {"id": "f", "editableBy": "them"}],
    });
    assert_response(combat, &[], json!({"edges": [{"edgeId": "e", "amount": 2}]}));
    let amounts = json!({
        "type": "DistributeDecision",
        "totalAmount": 4, "targets": ["a", "b"], "maxPerTarget": {"a": 1},
    });
    assert_response(amounts, &[], json!({"distribution": {"a": 1, "b": 3}}));
    let piles = json!({"type": "SplitPilesDecision", "cards": ["a", "b", "c"], "numberOfPiles": 2});
    assert_response(piles, &[], json!({"piles": [["a", "c"], ["b"]]}));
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
