use super::*;

/// Creatures of mana value and power 1, 2 and 3, and a spell with these fields.
fn aiming(fields: Value) -> Value {
    let cards = [
        card("spell", "Hand", "Spell"),
        card("1", "Battlefield", "One"),
        card("2", "Battlefield", "Two"),
        card("3", "Battlefield", "Three"),
    ];
    let offer = json!({
        "requiresTargets": true, "minTargets": 1, "targetCount": 1, "validTargets": ["1", "2", "3"],
    });
    let mut frame = state(1, &cards, &[with(with(cast("spell"), offer), fields)]);
    for size in 1..=3 {
        let fields = json!({"manaValue": size, "power": size, "controllerId": "them"});
        mark(&mut frame, &size.to_string(), fields);
    }
    frame
}

fn limited_by_x(flag: &str) -> Value {
    aiming(json!({"hasXCost": true, "maxAffordableX": 4, flag: true}))
}

#[test]
fn x_limits_the_targets_and_no_x_is_offered_that_leaves_none() {
    let at_most = limited_by_x("xConstrainsTargetManaValue");
    assert_eq!(options_after(&at_most, &[1]), ["1", "2", "3", "4"]);
    assert_eq!(options_after(&at_most, &[1, 1]), ["One", "Two"]);
    for flag in ["xConstrainsTargetManaValueExactly", "xConstrainsTargetPower"] {
        let exactly = limited_by_x(flag);
        assert_eq!(options_after(&exactly, &[1]), ["1", "2", "3"]);
        assert_eq!(duel(&exactly, &[1, 1])["targets"][0]["entityId"], "2");
    }
    let sent = duel(&limited_by_x("xConstrainsTargetCount"), &[1, 2, 0, 0]);
    assert!(sent["xValue"] == 2 && sent["targets"].as_array().unwrap().len() == 2, "{sent}");
}

#[test]
fn another_target_is_not_the_first_one() {
    let requirement = |description| {
        let fields = json!({"minTargets": 1, "maxTargets": 1, "validTargets": ["1", "2", "3"]});
        with(fields, json!({"description": description}))
    };
    let requirements = ["target creature", "another target creature"].map(requirement);
    let frame = aiming(json!({"targetRequirements": requirements}));
    assert_eq!(options_after(&frame, &[1, 0]), ["Two", "Three"]);
}

#[test]
fn targets_keep_within_their_total_mana_value() {
    let decision = json!({
        "type": "ChooseTargetsDecision", "legalTargets": {"0": ["1", "2", "3"]},
        "targetRequirements": [{"index": 0, "maxTargets": 3, "totalManaValueAtMost": 4}],
    });
    let frame = with(aiming(json!({})), json!({"pendingDecision": decision}));
    assert_eq!(options_after(&frame, &[2]), ["One", "done"]);
}

#[test]
fn the_pilot_divides_a_spells_damage_and_each_target_gets_some() {
    let frame = aiming(json!({
        "targetCount": 3, "validTargets": ["1", "them"],
        "requiresDamageDistribution": true, "totalDamageToDistribute": 3,
    }));
    assert_eq!(options_after(&frame, &[1, 0, 0]), ["One 1", "One 2"]);
    assert_eq!(duel(&frame, &[1, 0, 0, 0])["damageDistribution"], json!({"1": 1, "them": 2}));
}

#[test]
fn after_a_refusal_a_burn_spell_need_not_be_aimed_at_ourselves() {
    let frame = aiming(json!({"validTargets": ["them", "us"]}));
    let mut harness = seat(Objective::Duel);
    harness.hear(&frame);
    message(&mut harness, &[1, 0]);
    refuse(&mut harness, &frame);
    assert_eq!(message(&mut harness, &[1])["action"]["type"], "PassPriority");
    assert_eq!(options(harness.last_request()), ["self", "cancel"]);
}

#[test]
fn after_a_refusal_a_decision_in_the_middle_of_a_cast_may_be_cancelled() {
    let decision = json!({
        "type": "ChooseTargetsDecision", "canCancel": true, "legalTargets": {"0": ["them", "us"]},
        "targetRequirements": [{"index": 0, "minTargets": 1, "maxTargets": 1}],
    });
    let frame = deciding(&decision, &[]);
    let mut harness = seat(Objective::Duel);
    harness.hear(&frame);
    message(&mut harness, &[0]);
    refuse(&mut harness, &frame);
    assert_eq!(message(&mut harness, &[1])["action"]["response"]["type"], "CancelDecisionResponse");
}
