//! The server of commit 8f824241, as its source reads.

use super::*;

fn in_epoch(epoch: &str, version: u64) -> Value {
    let frame = state(version, &[card("bolt", "Hand", "Lightning Bolt")], &[cast("bolt")]);
    with(frame, json!({"interactionEpoch": epoch}))
}

#[test]
fn an_action_repeats_its_states_epoch_if_there_is_one() {
    let mut harness = seat(Objective::Duel);
    harness.hear(&in_epoch("first", 1));
    assert_eq!(message(&mut harness, &[1])["interactionEpoch"], "first");

    let mut harness = seat(Objective::Duel);
    harness.hear(&state(1, &[], &[]));
    assert_eq!(message(&mut harness, &[]).get("interactionEpoch"), None);
}

#[test]
fn an_action_that_an_undo_overtook_is_no_reject_and_is_asked_about_again() {
    let mut harness = seat(Objective::Duel);
    harness.hear(&in_epoch("first", 1));
    message(&mut harness, &[1]);
    harness.hear(&in_epoch("second", 2));
    harness.hear(&json!({"type": "error", "message": "Action is no longer current"}));
    harness.hear(&pong());
    let sent = message(&mut harness, &[1]);
    assert!(sent["interactionEpoch"] == "second" && sent["action"]["cardId"] == "bolt", "{sent}");
    assert_eq!(harness.events, []);
}

#[test]
fn a_card_that_must_be_played_gets_its_target_even_against_a_goldfish() {
    let targeted = json!({
        "requiresTargets": true, "minTargets": 1, "targetCount": 1, "validTargets": ["us", "them"],
    });
    let decision = json!({"type": "PlayCardDecision", "id": "first:7", "cardId": "bolt"});
    let mut frame = with(in_epoch("first", 1), json!({"pendingDecision": decision}));
    frame["legalActions"] = json!([with(cast("bolt"), targeted)]);
    frame["state"]["currentStep"] = "UPKEEP".into();
    let response = action(Objective::Goldfish, &frame, &[1])["response"].take();
    assert!(response["type"] == "PlayCardResponse" && response["decisionId"] == "first:7");
    assert_eq!(response["action"]["targets"], json!([{"type": "Player", "playerId": "them"}]));
}

#[test]
fn a_card_that_comes_back_under_a_new_id_is_played_by_that_id() {
    let mut harness = seat(Objective::Duel);
    harness.hear(&in_epoch("first", 1));
    message(&mut harness, &[0]);
    let hand = json!({"zoneId": {"zoneType": "Hand", "ownerId": "us"}, "cardIds": ["renamed"]});
    harness.hear(&json!({
        "type": "stateDeltaUpdate", "stateVersion": 2, "interactionEpoch": "first",
        "legalActions": [cast("renamed")],
        "delta": {
            "removedCardIds": ["bolt"], "addedCards": {"renamed": {"name": "Lightning Bolt"}},
            "updatedZones": [hand], "players": in_epoch("first", 1)["state"]["players"],
        },
    }));
    harness.hear(&pong());
    assert_eq!(message(&mut harness, &[])["action"]["cardId"], "renamed");
}
