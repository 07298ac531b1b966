use super::*;

fn action(objective: Objective, frame: &Value, choices: &[usize]) -> Value {
    let mut bench = seat(objective);
    bench.hear(frame);
    message(&mut bench, choices)["action"].clone()
}

fn deciding(decision: &Value, cards: &[[&str; 3]]) -> Value {
    let mut frame = state(1, cards, &[]);
    frame["pendingDecision"] = decision.clone();
    frame
}

#[test]
fn a_plotted_card_is_cast_for_free_only_from_its_plot() {
    let mut free = cast("robbery");
    free["manaCostString"] = "{0}".into();
    let spent = state(1, &[["robbery", "Graveyard", "Highway Robbery"]], &[free.clone()]);
    assert_eq!(action(Objective::Goldfish, &spent, &[])["type"], "PassPriority");

    let mut plotted = state(1, &[["robbery", "Exile", "Highway Robbery"]], &[free]);
    plotted["state"]["cards"]["robbery"]["isPlotted"] = true.into();
    assert_eq!(action(Objective::Goldfish, &plotted, &[1])["cardId"], "robbery");
}

#[test]
fn lava_darts_flashback_costs_a_mountain_although_the_engine_does_not_say() {
    let offer = json!({"actionType": "CastWithFlashback", "requiresTargets": true, "minTargets": 1, "targetCount": 1,
        "validTargets": ["us", "them"], "action": {"type": "CastSpell", "cardId": "dart", "alternativeCostType": "FLASHBACK"}});
    let cards = [
        ["dart", "Graveyard", "Lava Dart"],
        ["fresh", "Battlefield", "Mountain"],
        ["used", "Battlefield", "Mountain"],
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
    let frame = state(1, &[["bolt", "Hand", "Lightning Bolt"]], &[dear]);
    assert_eq!(action(Objective::Duel, &frame, &[])["type"], "PassPriority");

    let offer = json!({"type": "YesNoDecision", "prompt": "Cast it for its madness cost?", "context": {"sourceId": "t"}});
    let cards = [["t", "Exile", "Fiery Temper"], ["land", "Battlefield", "Mountain"]];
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
    let declare = json!({"actionType": "DeclareAttackers", "validAttackers": ["s"], "validAttackTargets": ["them"], "action": {}});
    let draws = json!({"type": "cardDrawn", "isYours": true, "description": "You drew 3 cards"});
    let [discard, entry] =
        ["cardDiscarded", "permanentEntered"].map(|kind| json!({"type": kind, "cardId": "s"}));
    let mut frame = state(1, &[["s", "Battlefield", "Sneaky Snacker"]], &[declare]);
    frame["events"] = json!([discard, draws, entry]);
    assert_eq!(action(Objective::Goldfish, &frame, &[1])["attackers"], json!({"s": "them"}));
    frame["events"] = json!([draws, discard, entry]);
    assert_eq!(action(Objective::Goldfish, &frame, &[])["attackers"], json!({}));
}

#[test]
fn every_kind_of_decision_has_a_response_from_its_own_lists() {
    let cases = json!([
        [{"type": "BatchYesNoDecision"}, [0], {"choice": true}],
        [{"type": "SearchLibraryDecision", "options": ["z", "y"], "maxSelections": 1,
          "cards": {"z": {"name": "Mountain"}, "y": {"name": "Guttersnipe"}}}, [0], {"selectedCards": ["y"]}],
        [{"type": "ChooseTargetsDecision", "legalTargets": {"0": ["us", "them"]},
          "targetRequirements": [{"index": 0, "minTargets": 1, "maxTargets": 1}]}, [1], {"selectedTargets": {"0": ["them"]}}],
        [{"type": "ChooseOptionDecision", "prompt": "Choose (1 of 1)", "options": ["a", "Done"]}, [], {"optionIndex": 0}],
        [{"type": "ChooseModeDecision", "minModes": 1, "maxModes": 1,
          "modes": [{"index": 0, "text": "a", "available": false}, {"index": 1, "text": "b"}]}, [], {"selectedModes": [1]}],
        [{"type": "BudgetModalDecision", "budget": 4, "modes": [{"cost": 2, "description": "a"}]}, [0, 0],
         {"selectedModeIndices": [0, 0]}],
        [{"type": "ChooseColorDecision", "availableColors": ["RED", "BLUE"]}, [1], {"color": "BLUE"}],
        [{"type": "ChooseReplacementDecision", "fromOptions": ["a"], "toOptions": ["a", "b"], "allowedToByFrom": [[1]]}, [],
         {"fromIndex": 0, "toIndex": 1}],
        [{"type": "ChooseNumberDecision", "minValue": 1, "maxValue": 3}, [2], {"number": 3}],
        [{"type": "SelectManaSourcesDecision", "canDecline": true}, [1], {"autoPay": false, "declined": true}],
        [{"type": "OrderObjectsDecision", "objects": ["a", "b"]}, [], {"orderedObjects": ["a", "b"]}],
        [{"type": "ReorderLibraryDecision", "cards": ["a", "b"]}, [], {"orderedObjects": ["a", "b"]}],
        [{"type": "AssignDamageDecision", "defaultAssignments": {"a": 2}}, [], {"assignments": {"a": 2}}],
        [{"type": "CombatResolutionDecision", "playerId": "us",
          "edges": [{"id": "e", "amount": 2, "editableBy": "us"}, {"id": "f", "editableBy": "them"}]}, [],
         {"edges": [{"edgeId": "e", "amount": 2}]}],
        [{"type": "DistributeDecision", "totalAmount": 4, "targets": ["a", "b"], "maxPerTarget": {"a": 1}}, [],
         {"distribution": {"a": 1, "b": 3}}],
        [{"type": "SplitPilesDecision", "cards": ["a", "b", "c"], "numberOfPiles": 2}, [], {"piles": [["a", "c"], ["b"]]}],
    ]);
    for (decision, choices, expected) in
        serde_json::from_value::<Vec<(Value, Vec<usize>, Value)>>(cases).unwrap()
    {
        let response = &action(Objective::Duel, &deciding(&decision, &[]), &choices)["response"];
        assert!(
            expected.as_object().unwrap().iter().all(|(field, value)| response[field] == *value),
            "{response}"
        );
    }
}

#[test]
fn a_cast_that_can_target_only_our_own_side_may_be_taken_back() {
    let mut offer = cast("bolt");
    offer["targetRequirements"] =
        json!([{"minTargets": 1, "maxTargets": 1, "validTargets": ["us"]}]);
    let frame = state(1, &[["bolt", "Hand", "Lightning Bolt"]], &[offer]);
    assert_eq!(action(Objective::Duel, &frame, &[1, 1])["type"], "PassPriority");
    assert_eq!(action(Objective::Duel, &frame, &[1, 0])["targets"][0]["playerId"], "us");
}
