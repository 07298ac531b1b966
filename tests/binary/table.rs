//! The table's calls, as the page makes them.

use serde_json::{Value, json};

use crate::support::*;

pub struct Page {
    peer: Peer,
    _table: Running,
}

impl Page {
    pub fn open(flags: &[&str]) -> Self {
        let mut table = Running::start(deckpilot(&["table", "--listen", "0"]).args(flags));
        let url = table.logged("the table is at").rsplit(' ').next().unwrap().replace("http", "ws");
        Self { peer: Peer::connect(&url), _table: table }
    }

    #[track_caller]
    pub fn ask(&mut self, call: &Value) -> Value {
        self.peer.send(call);
        let mut reply = self.peer.receive();
        assert!(reply["error"].is_null(), "{reply}");
        reply["result"].take()
    }

    #[track_caller]
    fn assert_refuses(&mut self, call: &Value, cause: &str) {
        self.peer.send(call);
        let reply = self.peer.receive();
        assert!(reply["error"].as_str().is_some_and(|it| it.contains(cause)), "{reply}");
    }

    /// To its end. `choose` is shown every view, and its answer counts where there is a question.
    pub fn duel(&mut self, call: &mut Value, mut choose: impl FnMut(&Value) -> Value) -> Value {
        loop {
            let view = self.ask(call);
            (call["steps"], call["play"]) = (view["steps"].clone(), Value::Null);
            if !view["result"].is_null() {
                return view;
            }
            call["play"] = choose(&view);
        }
    }
}

pub fn new_duel(lists: [&str; 2], seed: u64) -> Value {
    json!({
        "call": "duel", "lists": lists, "draw": false, "seed": seed, "steps": [], "advise": true,
    })
}

pub fn advised(view: &Value) -> Value {
    view["question"]["advice"]["choice"].clone()
}

/// It keeps, makes a play when it can, and writes every request to the file `requests`.
fn recording_bot(folder: &std::path::Path) -> String {
    let body = r#"while read -r line; do
        printf '%s\n' "$line" >>requests
        case $line in *'"kind":"main"'*) echo '{"choice": 1}' ;; *) echo '{"choice": 0}' ;; esac
    done"#;
    format!("exec:{}", script(folder, body).display())
}

fn requests_in(folder: &std::path::Path) -> String {
    std::fs::read_to_string(folder.join("requests")).unwrap()
}

#[test]
fn neither_side_of_a_duel_is_shown_a_card_of_the_others_hand() {
    let folder = tempfile::tempdir().unwrap();
    let mut page = Page::open(&["--pilot", &recording_bot(folder.path())]);
    // The person only passes, and so holds every card until the end of their second turn.
    let mut call = new_duel(["60 Lightning Bolt", "40 Island\n20 Counterspell"], 1);
    call["advise"] = json!(false);
    let mut shown = String::new();
    for _ in 0..20 {
        let view = page.ask(&call);
        shown += &view.to_string();
        if view["state"]["turn"] == 2 {
            break;
        }
        call["steps"] = view["steps"].clone();
        call["play"] = json!(view["question"].is_object().then_some(0));
    }
    let asked = requests_in(folder.path());
    assert!(asked.contains(r#""kind":"main""#) && shown.contains("Island"), "{asked}");
    assert!(shown.contains("Lightning Bolt") && !shown.contains("Counterspell"), "{shown}");
    assert!(asked.contains("Counterspell") && !asked.contains("Lightning Bolt"), "{asked}");
}

#[test]
fn a_duel_stops_for_a_response_and_shows_each_of_the_pilots_spells() {
    let mut page = Page::open(&["--think", "0"]);
    let mut questions = |stops: &str| {
        let mut call = new_duel(["red-madness", "red-rally"], 4);
        call["stops"] = json!(stops);
        let (mut questions, mut responses, mut told) = (0, 0, 0);
        page.duel(&mut call, |view| {
            let story = view["story"].as_array().unwrap();
            let is_their_cast = |it: &&Value| it["event"] == "cast" && it["player"] == "opponent";
            let casts: Vec<_> = story[told..].iter().filter(is_their_cast).collect();
            let stack = view["state"]["stack"].as_array().unwrap();
            assert!(casts.len() <= 1, "{casts:?}");
            for cast in casts {
                let name = cast["card"].get("name").unwrap_or(&cast["card"]);
                assert!(stack.iter().any(|it| it["name"] == *name), "{cast} is not in {stack:?}");
            }
            told = story.len();
            let is_asked = view["question"].is_object();
            questions += usize::from(is_asked);
            responses +=
                usize::from(is_asked && stack.iter().any(|it| it["controller"] == "opponent"));
            advised(view)
        });
        assert!(responses > 0);
        questions
    };
    assert!(questions("usual") < questions("all"));
}

#[test]
fn a_duel_is_played_to_its_end_at_every_strength_and_opens_again_from_its_steps() {
    let [mut page, mut restarted] = [(); 2].map(|()| Page::open(&["--think", "20"]));
    for (seed, strength) in (5..).zip(["rules", "quick", "usual", "strong"]) {
        let mut call = new_duel(["elves", "red-madness"], seed);
        call["strength"] = json!(strength);
        let end = page.duel(&mut call, advised);
        assert_eq!(end["notes"], json!([]), "{strength}");
        assert_eq!(restarted.ask(&call), end, "{strength}");
    }
}

#[test]
fn a_bad_call_is_refused_with_its_cause_and_the_next_is_answered() {
    let mut page = Page::open(&[]);
    let with = |field: &str, value: Value| {
        let mut call = new_duel(["madness", "elves"], 1);
        call[field] = value;
        call
    };
    page.assert_refuses(&with("steps", json!([0, 99])), "step 2 does not fit");
    page.assert_refuses(&with("play", json!(99)), "not on offer");
    page.assert_refuses(&with("strength", json!("exec:true")), "unknown variant");
    page.assert_refuses(&with("lists", json!(["madness", "60 Lava Drat"])), "the pilot's list");
    page.assert_refuses(&with("lists", json!(["9000 Island", "elves"])), "cards");
    let gauntlet = json!({
        "call": "gauntlet", "list": "elves", "strength": "quick", "seed": 1, "games": 2,
        "done": u64::MAX,
    });
    page.assert_refuses(&gauntlet, "at most 100000 games");
    assert_eq!(page.ask(&with("draw", json!(false)))["question"]["kind"], "mulligan");
}

#[test]
fn a_goldfish_decision_is_put_to_the_pilot_once_however_often_the_game_is_replayed() {
    let folder = tempfile::tempdir().unwrap();
    let mut page = Page::open(&["--pilot", &recording_bot(folder.path())]);
    for steps in (0..=6).chain([5, 4]) {
        page.ask(&json!({
            "call": "game", "list": "elves", "blanks": false, "draw": false, "seed": 2,
            "steps": vec![0; steps],
        }));
    }
    assert_eq!(requests_in(folder.path()).lines().count(), 7);
}

#[test]
fn a_corrected_card_leaves_the_plays_as_they_were_for_as_long_as_they_fit() {
    let mut page = Page::open(&[]);
    let mut call =
        json!({"call": "game", "list": "madness", "blanks": false, "draw": false, "steps": []});
    let hand = ["Mountain", "Mountain", "Voldaren Epicure", "Fireblast", "Guttersnipe"];
    let rest = ["Guttersnipe", "Kessig Flamebreather", "Mountain", "Mountain"];
    let mut cards = hand.into_iter().chain(rest);
    let before = loop {
        let view = page.ask(&call);
        let step = if view["reveal"].is_object() { json!(cards.next()) } else { advised(&view) };
        if step.is_null() {
            break view;
        }
        call["steps"].as_array_mut().unwrap().push(step);
    };
    let permanents = |view: &Value| {
        let cards = view["state"]["battlefield"].as_array().unwrap();
        let mut names = Vec::from_iter(cards.iter().map(|card| card["name"].to_string()));
        names.sort();
        names
    };
    assert!(permanents(&before).len() >= 6, "{before}");

    // An instant gives more chances to act, and puts the options in another order.
    call["correct"] = json!({"step": 3, "card": "Lightning Bolt"});
    let after = page.ask(&call);
    assert_eq!((&after["dropped"], permanents(&after)), (&json!(0), permanents(&before)));
    assert_eq!(
        (&after["state"]["turn"], &after["steps"][3]),
        (&json!(4), &json!("Lightning Bolt"))
    );
    assert!(after["reveal"].is_object());

    call["correct"] = json!({"step": 2, "card": "Fireblast"});
    let cut_short = page.ask(&call);
    assert!(cut_short["dropped"].as_u64() > Some(0));
    assert_eq!(permanents(&cut_short), [r#""Mountain""#]);

    call["correct"] = json!({"step": 2, "card": "Island"});
    page.assert_refuses(&call, "the library has no Island left");
}

#[test]
fn a_card_that_is_corrected_to_itself_changes_no_step() {
    let mut page = Page::open(&["--think", "0"]);
    for list in ["elves", "bogles", "blue-terror"] {
        let mut call =
            json!({"call": "game", "list": list, "blanks": false, "draw": false, "steps": []});
        for number in 0..50 {
            let view = page.ask(&call);
            let step = match view["reveal"]["cards"].as_array() {
                Some(cards) => cards[7 * number % cards.len()]["name"].clone(),
                None => advised(&view),
            };
            call["steps"].as_array_mut().unwrap().extend(Some(step).filter(|it| !it.is_null()));
        }
        call["correct"] = json!({"step": 0, "card": call["steps"][0]});
        assert_eq!(page.ask(&call)["steps"], call["steps"], "{list}");
    }
}

#[test]
fn a_pasted_list_is_counted_with_the_lines_that_were_set_aside() {
    let list = "My burn\nDeck\n20 Mountain\n// 4 Fireblast\n20 Lightning Bolt\n\n4 Lava Dart\n";
    let reading = Page::open(&[]).ask(&json!({"call": "list", "list": list}));
    let set_aside = json!([
        {"line": 1, "text": "My burn"},
        {"line": 4, "text": "// 4 Fireblast"},
        {"line": 7, "text": "4 Lava Dart"},
    ]);
    assert_eq!((&reading["cards"], &reading["set_aside"]), (&json!(40), &set_aside));
}
