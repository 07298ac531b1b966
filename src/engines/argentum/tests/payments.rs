use super::*;

fn mana_ability(id: &str, description: &str) -> Value {
    json!({
        "actionType": "ActivateAbility", "isManaAbility": true, "description": description,
        "requiresManaColorChoice": description.contains("any color"),
        "action": {"type": "ActivateAbility", "sourceId": id},
    })
}

fn mountain(id: &str) -> Value {
    mana_ability(id, "{T}: Add {R}")
}

fn treasure(id: &str) -> Value {
    mana_ability(id, "{T}, Sacrifice this permanent: Add one mana of any color")
}

/// A spell with these fields is in hand, and these mana abilities are on offer.
fn paying(fields: Value, abilities: &[Value]) -> Value {
    let cards = [
        card("spell", "Hand", "Spell"),
        card("elf", "Battlefield", "Elf"),
        card("imp", "Battlefield", "Imp"),
        card("bolt", "Graveyard", "Lightning Bolt"),
        card("dart", "Graveyard", "Lava Dart"),
    ];
    state(1, &cards, &[&[with(cast("spell"), fields)], abilities].concat())
}

/// The actions of a play, when the engine takes each and changes nothing.
fn actions(frame: &Value, choices: &[usize]) -> Vec<Value> {
    let mut harness = seat(Objective::Duel);
    harness.hear(frame);
    let mut actions = vec![message(&mut harness, choices)["action"].clone()];
    while actions.last().unwrap()["type"] != "CastSpell" {
        harness.hear(&with(frame.clone(), json!({"stateVersion": actions.len() + 1})));
        harness.hear(&pong());
        actions.push(message(&mut harness, &[])["action"].clone());
    }
    actions
}

#[test]
fn convoke_offers_only_creatures_that_leave_a_way_to_pay() {
    let creatures =
        json!([{"entityId": "elf", "colors": ["GREEN"]}, {"entityId": "imp", "colors": ["BLACK"]}]);
    let spell = |cost| json!({"manaCostString": cost, "validConvokeCreatures": creatures});
    let frame = paying(spell("{1}{G}"), &[mountain("land")]);
    assert_eq!(options_after(&frame, &[1]), ["Elf convoke", "Imp convoke"]);
    assert_eq!(options_after(&frame, &[1, 0]), ["Imp convoke", "done"]);
    assert_eq!(
        duel(&frame, &[1, 1])["alternativePayment"]["convokedCreatures"],
        json!({"imp": {"color": null}, "elf": {"color": "GREEN"}})
    );
    let lone = duel(&paying(spell("{G}"), &[mountain("land")]), &[1]);
    assert_eq!(lone["alternativePayment"]["convokedCreatures"], json!({"elf": {"color": "GREEN"}}));
}

#[test]
fn a_creature_cannot_both_convoke_and_tap_for_mana() {
    let spell = json!({"manaCostString": "{2}", "validConvokeCreatures": [{"entityId": "elf"}]});
    let frame = paying(spell, &[mana_ability("elf", "{T}: Add {G}")]);
    assert!(request_after(&frame, &[]).options[1].unpayable);
}

#[test]
fn delve_may_stop_once_mana_pays_the_rest() {
    let cards = json!([{"entityId": "bolt"}, {"entityId": "dart"}]);
    let spell = json!({"manaCostString": "{2}{R}", "validDelveCards": cards});
    let frame = paying(spell, &[mountain("one"), mountain("two")]);
    assert_eq!(options_after(&frame, &[1]), ["Lava Dart delve", "Lightning Bolt delve"]);
    assert_eq!(request_after(&frame, &[1, 1]).state.mana_due, 2);
    assert_eq!(duel(&frame, &[1, 1, 1])["alternativePayment"]["delvedCards"], json!(["bolt"]));
}

#[test]
fn improvise_and_harmonize_pay_only_generic_mana() {
    let cards = json!([{"entityId": "elf", "power": 2}, {"entityId": "imp", "power": 1}]);
    let improvised = json!({
        "manaCostString": "{1}{R}",
        "validTapForGenericPermanents": cards, "tapForGenericLabel": "improvise",
    });
    let frame = paying(improvised, &[mountain("land")]);
    assert_eq!(options_after(&frame, &[1]), ["Elf improvise", "Imp improvise"]);
    assert_eq!(
        duel(&frame, &[1, 1])["alternativePayment"]["tapForGenericPermanents"],
        json!(["imp"])
    );

    let harmonized = json!({"manaCostString": "{2}{R}", "validHarmonizeCreatures": cards});
    let sent = duel(&paying(harmonized, &[mountain("land")]), &[1]);
    assert_eq!(sent["alternativePayment"]["harmonizeCreature"], "elf");
}

#[test]
fn life_pays_a_phyrexian_symbol_by_choice_or_for_want_of_the_colour() {
    let frame = paying(json!({"manaCostString": "{R/P}"}), &[mountain("land")]);
    assert_eq!(options_after(&frame, &[1]), ["pay mana", "pay two life"]);
    assert_eq!(duel(&frame, &[1, 0])["paymentStrategy"], Value::Null);

    let mut frame = paying(json!({"manaCostString": "{1}{B/P}"}), &[mountain("land")]);
    assert_eq!(
        duel(&frame, &[1])["paymentStrategy"],
        json!({
            "type": "Explicit",
            "manaAbilitiesToActivate": ["land"], "phyrexianLifePayments": ["BLACK"],
        })
    );
    frame["state"]["players"][0]["life"] = 2.into();
    assert!(request_after(&frame, &[]).options[1].unpayable);
}

#[test]
fn only_the_treasures_that_a_play_needs_are_cracked_before_it() {
    let abilities = [mountain("land"), treasure("one"), treasure("two")];
    assert_eq!(actions(&paying(json!({"manaCostString": "{R}"}), &abilities), &[1]).len(), 1);
    let sent = actions(&paying(json!({"manaCostString": "{1}{U}"}), &abilities), &[1]);
    assert_eq!(sent.len(), 2);
    assert!(sent[0]["sourceId"] == "one" && sent[0]["manaColorChoice"] == "BLUE", "{sent:?}");
}

#[test]
fn a_filter_is_paid_for_with_a_land_that_the_play_can_spare() {
    let filter = mana_ability("prism", "{1}: Add one mana of any color");
    let abilities = [
        mountain("mountain"),
        mana_ability("forest", "{T}: Add {G}"),
        with(filter, json!({"manaCostString": "{1}"})),
    ];
    let sent = actions(&paying(json!({"manaCostString": "{U}{R}"}), &abilities), &[1]);
    assert_eq!(sent[0]["paymentStrategy"]["manaAbilitiesToActivate"], json!(["forest"]));
    let sent = actions(&paying(json!({"manaCostString": "{U}{R}{B/P}"}), &abilities), &[1]);
    assert_eq!(sent[1]["paymentStrategy"]["manaAbilitiesToActivate"], json!(["mountain"]));
}

#[test]
fn a_land_that_is_sacrificed_is_tapped_first_and_a_treasure_pays_only_once() {
    let spell = |victims: Value| {
        let cost = json!({"validSacrificeTargets": victims, "sacrificeCount": 1});
        json!({"manaCostString": "{R}", "additionalCostInfo": cost})
    };
    let sent = actions(&paying(spell(json!(["land"])), &[mountain("land")]), &[1]);
    assert_eq!(sent[0]["sourceId"], "land");
    let sent = actions(&paying(spell(json!(["elf", "imp"])), &[treasure("elf")]), &[1]);
    assert_eq!(sent[1]["additionalCostPayment"]["sacrificedPermanents"], json!(["imp"]));
}

#[test]
fn a_treasure_that_a_play_targets_does_not_pay_for_it() {
    let spell = json!({
        "manaCostString": "{U}",
        "requiresTargets": true, "minTargets": 1, "targetCount": 1, "validTargets": ["elf", "them"],
    });
    let sent = actions(&paying(spell, &[treasure("elf"), treasure("imp")]), &[1, 0]);
    assert!(sent[0]["sourceId"] == "imp" && sent[1]["targets"][0]["entityId"] == "elf", "{sent:?}");
}

#[test]
fn an_ability_is_offered_only_with_the_life_to_pay_for_it() {
    let mut frame = paying(json!({"description": "{2}, Pay 2 life: Draw a card"}), &[]);
    frame["state"]["players"][0]["life"] = 2.into();
    assert_eq!(duel(&frame, &[1])["type"], "CastSpell");
    frame["state"]["players"][0]["life"] = 1.into();
    assert_eq!(duel(&frame, &[])["type"], "PassPriority");
}

#[test]
fn a_play_that_is_refused_after_its_mana_was_made_is_asked_about_anew() {
    let frame = paying(json!({"manaCostString": "{U}"}), &[treasure("one")]);
    let mut harness = seat(Objective::Duel);
    harness.hear(&frame);
    assert_eq!(message(&mut harness, &[1])["action"]["sourceId"], "one");
    let cracked = with(paying(json!({"manaCostString": "{U}"}), &[]), json!({"stateVersion": 2}));
    harness.hear(&cracked);
    harness.hear(&pong());
    assert_eq!(message(&mut harness, &[])["action"]["type"], "CastSpell");
    refuse(&mut harness, &cracked);
    assert_eq!(message(&mut harness, &[0])["action"]["type"], "PassPriority");
}

#[test]
fn ninjutsu_is_a_cast_that_returns_an_attacker() {
    let cost = json!({"validBounceTargets": ["elf", "imp"], "bounceCount": 1});
    let ninjutsu = json!({
        "actionType": "CastWithAlternativeCost", "description": "Ninjutsu",
        "additionalCostInfo": cost,
        "action": {"type": "CastSpell", "cardId": "spell", "useAlternativeCost": true},
    });
    let frame = paying(ninjutsu, &[]);
    assert_eq!(options_after(&frame, &[]), ["pass", "Spell Ninjutsu"]);
    assert_eq!(duel(&frame, &[1, 1])["additionalCostPayment"]["bouncedPermanents"], json!(["imp"]));
}

#[test]
fn a_refused_payment_may_be_given_up() {
    let cost = json!({"validSacrificeTargets": ["elf", "imp"], "sacrificeCount": 1});
    let frame = paying(json!({"additionalCostInfo": cost}), &[]);
    let mut harness = seat(Objective::Duel);
    harness.hear(&frame);
    message(&mut harness, &[1, 0]);
    refuse(&mut harness, &frame);
    assert_eq!(message(&mut harness, &[1])["action"]["type"], "PassPriority");
    assert_eq!(options(harness.last_request()), ["Imp", "cancel"]);
}
