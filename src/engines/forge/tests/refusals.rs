use serde_json::{Value, json};

use super::table::{Table, cast, priority};
use crate::engines::adapter::Event;

fn players_as_targets() -> Value {
    let candidates = ["them", "us"].map(|id| json!({"kind": "player", "id": id}));
    json!({
        "type": "chooseBoardTargets", "candidates": candidates,
        "minTargets": 1, "maxTargets": 1, "cancellable": true,
    })
}

#[test]
fn after_a_refused_target_the_pilot_may_give_up_the_play() {
    let mut table = Table::main_phase();
    let offer = priority([cast("bolt")]);
    table.reply(&offer, &[1]);
    table.begin_casting("bolt");
    assert_eq!(table.reply(&players_as_targets(), &[0])["chosen"][0]["id"], "them");
    assert_eq!(table.reply(&players_as_targets(), &[1]), json!({"type": "cancel"}));
    assert_eq!(table.options(), ["target", "cancel"]);

    table.undo_casting();
    assert_eq!(table.reply(&offer, &[])["type"], "pass");
    assert!(matches!(table.harness.events[..], [Event::Rejected { .. }]));
}

#[test]
fn a_play_that_came_to_nothing_is_offered_again_once_the_game_has_moved_on() {
    let mut table = Table::main_phase();
    let offer = priority([cast("bolt")]);
    table.reply(&offer, &[1]);
    assert_eq!(table.reply(&offer, &[])["type"], "pass");
    table.view["step"] = "main2".into();
    assert_eq!(table.reply(&offer, &[1])["actionId"], "cast bolt");
}

#[test]
fn a_refused_declaration_is_not_made_again() {
    let attackers = [json!({"attackerId": "ox", "validTargetIds": ["them"]})];
    let input = json!({"type": "chooseAttackers", "attackers": attackers});
    let mut table = Table::main_phase();
    assert_eq!(table.reply(&input, &[0])["assignments"], json!([]));
    assert_eq!(table.reply(&input, &[])["assignments"][0]["attackerId"], "ox");
    table.prompt(&input);
    assert!(table.harness.sent(&[]).is_empty());
    let stuck = Event::NoLegalAction { prompt: "chooseAttackers".into() };
    assert_eq!(table.harness.events.last(), Some(&stuck));
}
