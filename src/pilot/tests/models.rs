use super::*;
use crate::deck::Deck;
use crate::model::ModelError;
use crate::model::manifest::sha256;
use crate::protocol::{By, Decision, DeckChoice, Objective};

fn burn_or_pass() -> Request {
    let state =
        json!({"hand": ["Lightning Bolt"], "battlefield": ["Mountain"], "opponent": {"life": 3}});
    request("main", json!(["pass", "cast Lightning Bolt"]), state)
}

#[test]
fn the_pilot_is_looked_up_by_objective_and_deck() {
    let seated = |objective, deck| {
        let decision =
            policy().choose(&burn_or_pass().with_objective(Some(objective)).with_deck(Some(deck)));
        (decision.by, decision.model.as_deref().map(str::to_owned))
    };
    let counts = |list| Deck::parse(list).unwrap().choice();
    let by_model = (By::Policy, Some("madness".to_owned()));
    let by_rules = (By::Rules, None);
    assert_eq!(seated(Objective::Goldfish, DeckChoice::Name("madness".into())), by_model);
    assert_eq!(seated(Objective::Goldfish, counts("20 Mountain\n40 Lightning Bolt")), by_model);
    assert_eq!(seated(Objective::Goldfish, counts("20 Mountain\n40 Shock")), by_rules);
    assert_eq!(seated(Objective::Goldfish, DeckChoice::Name("elves".into())), by_rules);
    for deck in [
        Deck::madness().choice(),
        counts("20 Mountain\n40 Shock"),
        DeckChoice::Name("elves".into()),
    ] {
        assert_eq!(seated(Objective::Duel, deck).1.as_deref(), Some("duel"));
    }
}

/// The shipped model, with its manifest and its policy file changed, and the hash made to fit.
fn open_changed(
    change: impl FnOnce(&mut Value, &mut Vec<u8>),
) -> Result<GoldfishModel, ModelError> {
    let shipped = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("models/madness");
    let folder = tempfile::tempdir().unwrap();
    let read = |file| std::fs::read(shipped.join(file)).unwrap();
    let (mut manifest, mut onnx): (Value, _) =
        (serde_json::from_slice(&read("manifest.json")).unwrap(), read("policy.onnx"));
    manifest["policy"]["sha256"].take();
    change(&mut manifest, &mut onnx);
    if manifest["policy"]["sha256"].is_null() {
        manifest["policy"]["sha256"] = sha256(&onnx).into();
    }
    for (file, bytes) in [
        ("manifest.json", manifest.to_string().into_bytes()),
        ("policy.onnx", onnx),
        ("scorer.onnx", read("scorer.onnx")),
    ] {
        std::fs::write(folder.path().join(file), bytes).unwrap();
    }
    GoldfishModel::open(folder.path())
}

fn refusal(change: impl FnOnce(&mut Value, &mut Vec<u8>)) -> String {
    open_changed(change).err().expect("the model should be refused").to_string()
}

fn replace(bytes: &mut [u8], old: &[u8], new: &[u8]) {
    while let Some(at) = bytes.windows(old.len()).position(|window| window == old) {
        bytes[at..at + old.len()].copy_from_slice(new);
    }
}

#[test]
fn a_model_that_does_not_fit_is_refused_with_expected_and_found() {
    assert!(open_changed(|_, _| {}).is_ok());
    assert_eq!(
        refusal(|manifest, _| manifest["feature_version"] = 9.into()),
        "feature_version: expected 3, found 9"
    );
    assert_eq!(
        refusal(|manifest, _| *manifest =
            json!({"format_version": 2, "feature_version": 1, "policy": {}})),
        "format_version: expected 1, found 2"
    );
    assert!(
        refusal(|manifest, _| manifest["policy"]["sha256"] = "00".into())
            .starts_with("the SHA-256 of policy.onnx: expected 00")
    );
    assert_eq!(
        refusal(|_, onnx| onnx[1] = 99),
        "the ONNX IR version of policy.onnx: expected 10 or lower, found 99"
    );
    assert_eq!(
        refusal(|_, onnx| *onnx.last_mut().unwrap() = 40),
        "the ONNX opset of policy.onnx: expected 21 or lower, found 40"
    );
    assert_eq!(
        refusal(|_, onnx| replace(onnx, b"options", b"choices")),
        "the inputs of policy.onnx: expected global, cards, options, found global, cards, choices"
    );
    assert!(refusal(|_, onnx| onnx.truncate(1000)).starts_with("policy.onnx cannot be run"));
    assert!(
        refusal(|manifest, _| manifest["cards"] = json!(["Mountain"])).contains("cannot be run")
    );
}

#[test]
fn a_score_that_is_not_a_number_is_a_fallback() {
    // These weights are finite, and overflow only when casting Lightning Bolt lights up both.
    let poisoned = open_changed(|_, onnx| {
        let name = b"embed_option.weightJ";
        let weights =
            onnx.windows(name.len()).position(|window| window == name).unwrap() + name.len() + 2;
        let row_of_cast = 2;
        let row_of_bolt = 18;
        let row_bytes = 64 * 4;
        for row in [row_of_cast, row_of_bolt] {
            onnx[weights + row * row_bytes..][..4].copy_from_slice(&f32::MAX.to_le_bytes());
        }
    });
    let models = Arc::new(LoadedModels::new(vec![Arc::new(poisoned.unwrap())]));
    let Decision { choice, by, .. } = Policy::new(models, Inline).choose(&burn_or_pass());
    assert_eq!((choice, by), (1, By::Fallback));
}

#[test]
fn order_ids_and_duplicates_do_not_change_a_score() {
    let scores = |options, hand| {
        let state = json!({"turn": 2, "hand": hand, "battlefield": mountains(2, 0)});
        policy().choose(&request("main", options, state)).scores.unwrap()
    };
    let plain = scores(
        json!(["pass", "cast Lightning Bolt", "cast Lava Dart"]),
        json!(["Lightning Bolt", "Lava Dart", "Lava Dart"]),
    );
    let shuffled = scores(
        json!(["cast Lava Dart", "cast lightning bolt", "cast Lava Dart", "pass"]),
        json!([{"name": "Lava Dart", "id": 7}, "Lava Dart", {"name": "Lightning Bolt", "id": 9}]),
    );
    assert_eq!(shuffled, [plain[2] / 2.0, plain[1], plain[2] / 2.0, plain[0]]);
}
