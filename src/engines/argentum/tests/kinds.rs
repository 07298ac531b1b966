//! Every kind of decision, action and additional cost in Argentum's source at 24c27f10, and
//! `PlayCardDecision` from 8f824241.

use super::*;
use crate::engines::adapter::Event;

const OUT_OF_SCOPE: [(&str, &str); 7] = [
    ("BottomCards", "the server has a message of its own for it"),
    ("ChooseManaColor", "never offered: the colour goes in the ability's action"),
    ("Concede", "the server has a message of its own for it"),
    ("KeepHand", "the server has a message of its own for it"),
    ("OrderBlockers", "never offered: CombatResolutionDecision divides the damage"),
    ("SubmitDecision", "it carries the response to a decision"),
    ("TakeMulligan", "the server has a message of its own for it"),
];

/// With these choices, the reply to this prompt has at least the `expected` fields.
struct Case {
    name: &'static str,
    prompt: Value,
    choices: &'static [usize],
    expected: Value,
}

fn case(name: &'static str, prompt: Value, choices: &'static [usize], expected: Value) -> Case {
    Case { name, prompt, choices, expected }
}

fn cards() -> [PlacedCard; 3] {
    [
        card("a", "Battlefield", "Guttersnipe"),
        card("b", "Battlefield", "Kessig Flamebreather"),
        card("c", "Hand", "Lightning Bolt"),
    ]
}

impl Case {
    fn check(&self, frame: &Value, reply_at: &str) {
        let mut harness = seat(Objective::Duel);
        harness.hear(frame);
        let sent = message(&mut harness, self.choices);
        let reply = sent.pointer(reply_at).unwrap();
        for (field, value) in self.expected.as_object().unwrap() {
            assert_eq!(reply[field], *value, "{}: {reply}", self.name);
        }
        assert_eq!(harness.events, [], "{}", self.name);
    }
}

fn decisions() -> Vec<Case> {
    let search = json!({
        "options": ["z", "y"], "maxSelections": 1,
        "cards": {"z": {"name": "Mountain"}, "y": {"name": "Guttersnipe"}},
    });
    let targets = json!({
        "legalTargets": {"0": ["us", "them"]},
        "targetRequirements": [{"index": 0, "minTargets": 1, "maxTargets": 1}],
    });
    let option = json!({"prompt": "Choose (1 of 1)", "options": ["a", "Done"]});
    let modes = json!({
        "minModes": 1, "maxModes": 1,
        "modes": [{"index": 0, "text": "a", "available": false}, {"index": 1, "text": "b"}],
    });
    let budget = json!({"budget": 4, "modes": [{"cost": 2, "description": "a"}]});
    let words = json!({"fromOptions": ["a"], "toOptions": ["a", "b"], "allowedToByFrom": [[1]]});
    let mana = json!({"canDecline": true, "requiredCost": "{1}", "autoPaySuggestion": ["a"]});
    let combat = json!({
        "playerId": "us",
        "edges": [{"id": "e", "amount": 2, "editableBy": "us"}, {"id": "f", "editableBy": "them"}],
    });
    let amounts = json!({"totalAmount": 4, "targets": ["a", "b"], "maxPerTarget": {"a": 1}});
    let piles = json!({"cards": ["a", "b", "c"], "numberOfPiles": 2});
    let select = json!({"options": ["a", "b"], "minSelections": 1, "maxSelections": 1});
    let damage = json!({"defaultAssignments": {"a": 2}});
    let colors = json!({"availableColors": ["RED", "BLUE"]});
    vec![
        case("AssignDamage", damage, &[], json!({"assignments": {"a": 2}})),
        case("BatchYesNo", json!({}), &[0], json!({"choice": true})),
        case("BudgetModal", budget, &[0, 0], json!({"selectedModeIndices": [0, 0]})),
        case("ChooseColor", colors, &[1], json!({"color": "BLUE"})),
        case("ChooseMode", modes, &[], json!({"selectedModes": [1]})),
        case("ChooseNumber", json!({"minValue": 1, "maxValue": 3}), &[2], json!({"number": 3})),
        case("ChooseOption", option, &[], json!({"optionIndex": 0})),
        case("ChooseReplacement", words, &[], json!({"fromIndex": 0, "toIndex": 1})),
        case("ChooseTargets", targets, &[1], json!({"selectedTargets": {"0": ["them"]}})),
        case("CombatResolution", combat, &[], json!({"edges": [{"edgeId": "e", "amount": 2}]})),
        case("Distribute", amounts, &[1], json!({"distribution": {"a": 1, "b": 3}})),
        case("OrderObjects", json!({"objects": ["a"]}), &[], json!({"orderedObjects": ["a"]})),
        case("PlayCard", json!({}), &[], json!({"action": {"type": "CastSpell", "cardId": "c"}})),
        case(
            "ReorderLibrary",
            json!({"cards": ["a", "b"]}),
            &[1],
            json!({"orderedObjects": ["b", "a"]}),
        ),
        case("SearchLibrary", search, &[0], json!({"selectedCards": ["y"]})),
        case("SelectCards", select, &[1], json!({"selectedCards": ["b"]})),
        case("SelectManaSources", mana, &[1], json!({"autoPay": false, "declined": true})),
        case("SplitPiles", piles, &[1, 2], json!({"piles": [["b"], ["a", "c"]]})),
        case("YesNo", json!({}), &[1], json!({"type": "YesNoResponse", "choice": false})),
    ]
}

#[test]
fn every_decision_has_a_response_from_its_own_lists() {
    for case in decisions() {
        let decision = with(case.prompt.clone(), json!({"type": format!("{}Decision", case.name)}));
        let frame = with(deciding(&decision, &cards()), json!({"legalActions": [cast("c")]}));
        case.check(&frame, "/action/response");
    }
}

fn actions() -> Vec<Case> {
    let plain = |name| case(name, json!({"action": {"cardId": "c"}}), &[1], json!({"type": name}));
    let tapping = |field: &str| {
        json!({
            "action": {field: "b"}, "tapForPowerRequired": 2,
            "tapForPowerCreatures": [{"entityId": "a", "power": 2}, {"entityId": "b", "power": 1}],
        })
    };
    let equip = json!({
        "action": {"sourceId": "c"},
        "requiresTargets": true, "minTargets": 1, "targetCount": 1, "validTargets": ["a", "b"],
    });
    let equipped = json!({"targets": [{"type": "Permanent", "entityId": "b"}]});
    let attack = json!({"action": {}, "validAttackers": ["a"], "validAttackTargets": ["them"]});
    let unmorph = json!({
        "action": {"sourceId": "a"},
        "additionalCostInfo":
            {"costType": "RevealCard", "validDiscardTargets": ["c"], "discardCount": 1},
    });
    vec![
        case("ActivateAbility", equip, &[1, 1], equipped),
        plain("CastSpell"),
        case("CrewVehicle", tapping("vehicleId"), &[1, 1], json!({"crewCreatures": ["b", "a"]})),
        plain("CycleCard"),
        case("DeclareAttackers", attack, &[1], json!({"attackers": {"a": "them"}})),
        case("DeclareBlockers", json!({"action": {}}), &[], json!({"blockers": {}})),
        plain("ForetellCard"),
        case("PassPriority", json!({"action": {}}), &[], json!({"type": "PassPriority"})),
        plain("PlayLand"),
        plain("PlotCard"),
        case("SaddleMount", tapping("mountId"), &[1, 0], json!({"saddleCreatures": ["a"]})),
        plain("SuspendCardFromHand"),
        case("TurnFaceUp", unmorph, &[1], json!({"costTargetIds": ["c"]})),
        plain("TypecycleCard"),
        plain("UnlockRoomDoor"),
    ]
}

#[test]
fn every_action_can_be_chosen_and_is_filled_in() {
    for case in actions() {
        let mut offer = with(case.prompt.clone(), json!({"actionType": case.name}));
        offer["action"]["type"] = case.name.into();
        case.check(&state(1, &cards(), &[offer]), "/action");
    }
}

fn costs() -> Vec<Case> {
    let paid = |payment: Value| json!({"additionalCostPayment": payment});
    let one_of_two = |name, candidates: &str, count: &str, payment: &str| {
        case(
            name,
            json!({candidates: ["a", "b"], count: 1}),
            &[1, 1],
            paid(json!({payment: ["b"]})),
        )
    };
    let sacrifice =
        |name| one_of_two(name, "validSacrificeTargets", "sacrificeCount", "sacrificedPermanents");
    let exile = |name, count| one_of_two(name, "validExileTargets", count, "exiledCards");
    let behold = |name| one_of_two(name, "validBeholdTargets", "beholdCount", "beheldCards");
    let discard = |name| one_of_two(name, "validDiscardTargets", "discardCount", "discardedCards");
    let weighed = |name| {
        let cost = json!({
            "validExileTargets": ["a", "b", "c"],
            "exileMinTotalWeight": 4, "exileCardWeights": {"a": 3, "b": 2, "c": 1},
        });
        case(name, cost, &[1, 0, 1], paid(json!({"exiledCards": ["a", "c"]})))
    };
    let automatic = |name| case(name, json!({}), &[1], paid(Value::Null));
    let blight = json!({"validBlightTargets": ["a"], "blightVariableMaxX": 2});
    let counters = json!({
        "distributedCounterRemovalTotal": 2,
        "counterRemovalCreatures": [{"entityId": "a", "availableCountersByType": {"oil": 3}}],
    });
    let removed = json!([{"entityId": "a", "counterType": "oil", "count": 2}]);
    let power =
        json!({"tapForPowerRequired": 2, "tapForPowerCreatures": [{"entityId": "a", "power": 2}]});
    let any_number = json!({"validSacrificeTargets": ["a", "b"]});
    vec![
        behold("Behold"),
        case("Blight", blight.clone(), &[1], paid(json!({"blightTargets": ["a"]}))),
        case(
            "BlightVariable",
            blight,
            &[1, 2],
            paid(json!({"blightAmount": 2, "blightTargets": ["a"]})),
        ),
        one_of_two("BouncePermanent", "validBounceTargets", "bounceCount", "bouncedPermanents"),
        Case { expected: json!({"casualtyCreature": "b"}), ..sacrifice("Casualty") },
        behold("ChooseEntity"),
        weighed("CollectEvidence"),
        case(
            "Conspire",
            json!({"validTapTargets": ["a", "b"], "tapCount": 2}),
            &[1],
            json!({"conspiredCreatures": ["a", "b"]}),
        ),
        Case {
            choices: &[1, 1, 1],
            ..one_of_two("Craft", "validCraftMaterials", "craftMinCount", "exiledCards")
        },
        discard("DiscardCard"),
        weighed("ExileForTotal"),
        exile("ExileFromGraveyard", "exileMinCount"),
        exile("ExileFromHand", "exileMinCount"),
        exile("ExileFromZone", "exileMaxCount"),
        automatic("Other"),
        automatic("PayLife"),
        case("PayXLife", json!({"payXLifeMaxX": 20}), &[1, 3], paid(json!({"payXLifeAmount": 3}))),
        case(
            "RemoveCounters",
            counters,
            &[1],
            paid(json!({"distributedCounterRemovals": removed})),
        ),
        discard("RevealCard"),
        case(
            "SacrificeForCostReduction",
            any_number,
            &[1, 0, 1],
            paid(json!({"sacrificedPermanents": ["a"]})),
        ),
        sacrifice("SacrificePermanent"),
        sacrifice("SacrificeSelf"),
        case("TapForTotalPower", power, &[1], paid(json!({"variableCostPermanents": ["a"]}))),
        one_of_two("TapPermanents", "validTapTargets", "tapCount", "tappedPermanents"),
    ]
}

#[test]
fn every_additional_cost_is_paid_as_the_pilot_chooses() {
    for case in costs() {
        let cost = with(case.prompt.clone(), json!({"costType": case.name}));
        let offer = with(cast("c"), json!({"additionalCostInfo": cost}));
        case.check(&state(1, &cards(), &[offer]), "/action");
    }
}

/// The classes of the engine's `core` package that implement this interface, by the JDK's `javap`.
fn implementations(interface: &str) -> Vec<String> {
    const PACKAGE: &str = "com.wingedsheep.engine.core.";
    let folder = std::fs::read_dir(std::env::var_os("DECKPILOT_ARGENTUM").unwrap()).unwrap();
    let mut jars = folder.map(|file| file.unwrap().path());
    let jar = jars.find(|jar| jar.to_string_lossy().contains("rules-engine")).unwrap();
    let mut javap = std::process::Command::new("javap");
    let output = javap.arg("-v").arg("-cp").arg(jar).arg(format!("{PACKAGE}{interface}")).output();
    let listing = String::from_utf8(output.unwrap().stdout).unwrap().replace('/', ".");
    let (_, subclasses) = listing.split_once("PermittedSubclasses:").unwrap();
    let names = subclasses.lines().skip(1).map_while(|line| line.trim().strip_prefix(PACKAGE));
    names.map(str::to_owned).collect()
}

#[test]
#[cfg_attr(not(has_argentum), ignore = "needs DECKPILOT_ARGENTUM")]
fn the_engines_jar_has_no_decision_or_action_beyond_these() {
    let mut known: Vec<String> =
        decisions().iter().map(|it| format!("{}Decision", it.name)).collect();
    known.extend(actions().iter().map(|case| case.name.to_owned()));
    known.extend(OUT_OF_SCOPE.map(|(name, _reason)| name.to_owned()));
    let mut found = [implementations("PendingDecision"), implementations("GameAction")].concat();
    assert!(found.len() >= 40, "{found:?}");
    found.retain(|name| !known.contains(name));
    assert_eq!(found, [""; 0]);
}

fn unknown(name: &str) -> Event {
    Event::UnknownPrompt { prompt: name.into() }
}

#[test]
fn an_unknown_decision_gets_guesses_and_never_a_concession() {
    let decision = json!({"type": "VoteDecision", "id": "d", "options": ["for", "against"]});
    let frame = deciding(&decision, &[]);
    let mut harness = seat(Objective::Duel);
    harness.hear(&frame);
    for guess in ["OptionChosenResponse", "YesNoResponse", "VoteResponse"] {
        let response = &message(&mut harness, &[])["action"]["response"];
        assert!(response["type"] == guess && response["decisionId"] == "d", "{response}");
        refuse(&mut harness, &frame);
    }
    assert!(harness.sent(&[]).is_empty());
    assert_eq!(harness.events[0], unknown("VoteDecision"));
    assert!(matches!(harness.events.last(), Some(Event::NoLegalAction { .. })));

    harness.hear(&state(2, &[], &[]));
    assert_eq!(message(&mut harness, &[])["action"]["type"], "PassPriority");
}

#[test]
fn an_unknown_action_cost_or_message_is_reported_once_and_the_game_goes_on() {
    let offers = [
        json!({"description": "Exert it", "action": {"type": "Exert"}}),
        with(cast("c"), json!({"additionalCostInfo": {"costType": "Sing"}})),
    ];
    let mut harness = seat(Objective::Duel);
    for version in [1, 2] {
        harness.hear(&json!({"type": "emote"}));
        harness.hear(&state(version, &cards(), &offers));
        harness.hear(&pong());
        assert_eq!(message(&mut harness, &[1])["action"], json!({"type": "Exert"}));
    }
    assert_eq!(harness.last_request().options[1].action, Action::Other("Exert".into()));
    assert_eq!(harness.events, ["emote", "Exert", "Sing"].map(unknown));
}
