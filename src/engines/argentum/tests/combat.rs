use super::*;

fn creatures() -> [PlacedCard; 4] {
    [
        card("attacker", "Battlefield", "Troll"),
        card("bird", "Battlefield", "Bird"),
        card("golem", "Battlefield", "Golem"),
        card("rat", "Battlefield", "Rat"),
    ]
}

/// The blockers of each declaration on offer against an attacker with these fields.
fn blocks_against(attacker: Value) -> Vec<String> {
    let declare = json!({
        "actionType": "DeclareBlockers", "action": {"type": "DeclareBlockers"},
        "validBlockers": ["bird", "golem", "rat"],
    });
    let mut frame = state(1, &creatures(), &[declare]);
    mark(
        &mut frame,
        "attacker",
        with(attacker, json!({"isAttacking": true, "controllerId": "them"})),
    );
    mark(&mut frame, "bird", json!({"keywords": ["FLYING"], "colors": ["WHITE"], "power": 1}));
    mark(&mut frame, "golem", json!({"typeLine": "Artifact Creature", "power": 3}));
    mark(&mut frame, "rat", json!({"colors": ["BLACK"], "power": 1}));
    let declarations = request_after(&frame, &[]).options.into_iter().skip(1);
    let names =
        declarations.map(|it| it.blocks.into_iter().map(|block| block.blocker.name).collect());
    names.map(|names: Vec<_>| names.join(" ")).collect()
}

#[test]
fn only_blocks_that_the_attackers_evasion_allows_are_offered() {
    let text =
        |rest: &str| json!({"oracleText": format!("This creature can't be blocked {rest}.")});
    assert_eq!(blocks_against(json!({"keywords": ["FLYING"]})), ["Bird"]);
    assert_eq!(blocks_against(json!({"keywords": ["FEAR"]})), ["Golem", "Rat"]);
    assert_eq!(blocks_against(json!({"protections": ["BLACK"]})), ["Bird", "Golem"]);
    assert_eq!(blocks_against(text("except by three or more creatures")), ["Bird Golem Rat"]);
    assert_eq!(blocks_against(text("except by creatures with flying")), ["Bird"]);
    assert_eq!(blocks_against(text("by creatures with power 2 or less")), ["Golem"]);
}

#[test]
fn an_attacker_is_sent_at_the_player_or_at_a_planeswalker() {
    let declare = json!({
        "actionType": "DeclareAttackers", "action": {"type": "DeclareAttackers"},
        "validAttackers": ["rat"], "validAttackTargets": ["them", "golem"],
    });
    let frame = state(1, &creatures(), &[declare]);
    assert_eq!(options_after(&frame, &[1]), ["opponent", "Golem"]);
    assert_eq!(duel(&frame, &[1, 1])["attackers"], json!({"rat": "golem"}));
}

fn dividing(power: usize) -> Value {
    let edge = |id, lethal| {
        json!({
            "id": id, "sourceId": "attacker", "targetId": id, "editableBy": "us",
            "maximum": power, "lethal": lethal, "amount": lethal,
        })
    };
    let edges = [edge("bird", 1), edge("golem", 3), edge("rat", 2)];
    let decision = json!({"type": "CombatResolutionDecision", "playerId": "us", "edges": edges});
    deciding(&decision, &creatures())
}

#[test]
fn the_pilot_chooses_which_blockers_die_unless_all_do() {
    let amounts = |power, choices| {
        let edges = duel(&dividing(power), choices)["response"]["edges"].take();
        edges.as_array().unwrap().iter().map(|edge| edge["amount"].clone()).collect::<Value>()
    };
    assert_eq!(amounts(6, &[]), json!([1, 3, 2]));
    assert_eq!(options_after(&dividing(3), &[]), ["Bird 0", "Bird 1"]);
    assert_eq!(amounts(3, &[1]), json!([1, 0, 2]));
    assert_eq!(amounts(3, &[0, 1]), json!([0, 3, 0]));
    assert_eq!(amounts(4, &[0, 1]), json!([1, 3, 0]));
}
