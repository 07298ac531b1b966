//! A made-up game, in the shapes of Forge's frames.

use serde_json::{Value, json};

use crate::deck::Deck;
use crate::engines::forge::Seat;
use crate::engines::harness::SeatHarness;
use crate::protocol::{Objective, Request};

const ZONES: [&str; 5] = ["hand", "battlefield", "graveyard", "exile", "library"];

pub struct Table {
    pub harness: SeatHarness<Seat>,
    /// It is sent before each prompt.
    pub view: Value,
    /// The `sourceCard` of the next prompts.
    pub source: Value,
    prompt_id: u64,
}

impl Table {
    /// The main phase of `us` against `them`, with no card in sight.
    pub fn empty() -> Self {
        let zones = ["us", "them"].map(|owner| {
            ZONES.map(|zone| json!({"zone": zone, "ownerId": owner, "cards": [], "count": 0}))
        });
        let view = json!({
            "turn": 5, "step": "main1", "activePlayerId": "us", "zones": zones.concat(),
            "players": [{"id": "us", "life": 20}, {"id": "them", "life": 9}], "stack": [],
        });
        let harness = SeatHarness::new(Seat::new(Objective::Duel, &Deck::madness(), Some(true)));
        Self { harness, view, source: Value::Null, prompt_id: 0 }
    }

    /// With two Mountains, two burn spells, and two creatures on each side.
    pub fn main_phase() -> Self {
        let mut table = Self::empty();
        let burn = [("blast", "Fireblast", "{4}{R}{R}"), ("bolt", "Lightning Bolt", "{R}")];
        table.put("us", "hand", burn.map(|(id, name, cost)| instant(id, name, cost)));
        table.put("us", "battlefield", ["m1", "m2"].map(|id| land(id, "Mountain")));
        table.put("us", "battlefield", [creature("ox", 5), creature("cat", 1)]);
        table.put("them", "battlefield", [creature("bear", 2), creature("rat", 1)]);
        table
    }

    fn zones(&mut self) -> impl Iterator<Item = &mut Value> {
        self.view["zones"].as_array_mut().unwrap().iter_mut()
    }

    pub fn zone(&mut self, owner: &str, name: &str) -> &mut Value {
        self.zones().find(|zone| zone["ownerId"] == owner && zone["zone"] == name).unwrap()
    }

    pub fn put(&mut self, owner: &str, zone: &str, cards: impl IntoIterator<Item = Value>) {
        let held = self.zone(owner, zone)["cards"].as_array_mut().unwrap();
        let own = |card| with(card, json!({"ownerId": owner, "controllerId": owner}));
        held.extend(cards.into_iter().map(own));
    }

    pub fn card(&mut self, id: &str) -> &mut Value {
        let mut cards = self.zones().flat_map(|zone| zone["cards"].as_array_mut().unwrap());
        cards.find(|card| card["id"] == id).unwrap()
    }

    pub fn take(&mut self, id: &str) -> Value {
        let card = self.card(id).clone();
        for zone in self.zones() {
            zone["cards"].as_array_mut().unwrap().retain(|card| card["id"] != id);
        }
        card
    }

    /// Puts a card on the stack, as Forge does while its choices are made.
    pub fn begin_casting(&mut self, id: &str) {
        self.source = self.take(id);
        let entry = on_stack(&self.source, "us");
        self.view["stack"] = json!([with(entry, json!({"isCasting": true}))]);
    }

    pub fn undo_casting(&mut self) {
        let card = self.source.take();
        self.put("us", "hand", [card]);
        self.view["stack"] = json!([]);
    }

    pub fn prompt(&mut self, input: &Value) {
        self.prompt_id += 1;
        self.repeat(input);
    }

    /// Under the id of the last prompt.
    pub fn repeat(&mut self, input: &Value) {
        self.harness.hear(&json!({"kind": "state", "state": {"gameView": self.view}}));
        let prompt = json!({
            "promptId": self.prompt_id, "decidingPlayerId": "us",
            "sourceCard": self.source, "input": input,
        });
        self.harness.hear(&json!({"kind": "prompt", "prompt": prompt}));
    }

    /// The `output` that answers this prompt, when the pilot makes exactly these choices.
    #[track_caller]
    pub fn reply(&mut self, input: &Value, choices: &[usize]) -> Value {
        self.prompt(input);
        let [sent] = &self.harness.sent(choices)[..] else { panic!("not one reply to {input}") };
        assert_eq!(sent["promptId"], self.prompt_id);
        assert_eq!(sent["action"]["type"], input["type"]);
        sent["action"]["output"].clone()
    }

    pub fn request(&self) -> &Request {
        self.harness.last_request()
    }

    /// Those of the last request, each as its action, card and text.
    pub fn options(&self) -> Vec<String> {
        let options = self.request().options.iter().map(|option| {
            let card = option.card.as_ref().map(|card| &*card.name);
            let words = [Some(option.action.as_str()), card, option.text.as_deref()];
            words.into_iter().flatten().collect::<Vec<_>>().join(" ")
        });
        options.collect()
    }
}

pub fn with(mut object: Value, fields: Value) -> Value {
    let Value::Object(fields) = fields else { panic!("{fields} has no fields") };
    object.as_object_mut().unwrap().extend(fields);
    object
}

pub fn card(id: &str, name: &str) -> Value {
    json!({"id": id, "identity": {"name": name}, "controllerId": "us"})
}

pub fn land(id: &str, name: &str) -> Value {
    with(card(id, name), json!({"types": ["Land"]}))
}

pub fn instant(id: &str, name: &str, cost: &str) -> Value {
    with(card(id, name), json!({"types": ["Instant"], "manaCost": cost}))
}

/// Its id is its name.
pub fn creature(id: &str, size: i32) -> Value {
    let size = size.to_string();
    with(card(id, id), json!({"types": ["Creature"], "power": size, "toughness": size}))
}

pub fn on_stack(card: &Value, controller: &str) -> Value {
    json!({
        "id": format!("stack-{}", card["id"].as_str().unwrap()), "sourceId": card["id"],
        "identity": card["identity"], "controllerId": controller,
    })
}

pub fn priority(actions: impl IntoIterator<Item = Value>) -> Value {
    json!({"type": "chooseAction", "actions": Value::from_iter(actions)})
}

pub fn cast(card: &str) -> Value {
    let id = format!("cast {card}");
    json!({"type": "cast", "id": id, "cardId": card, "mode": {"type": "normal"}, "label": "Cast"})
}

pub fn ability(card: &str, cost: &str, description: &str) -> Value {
    json!({
        "type": "activateAbility", "id": description, "cardId": card,
        "cost": cost, "description": description,
    })
}

/// As priority lists it.
pub fn tap(card: &str, color: &str) -> Value {
    json!({
        "type": "activateAbility", "id": format!("{card} for {color}"), "cardId": card,
        "isManaAbility": true, "cost": "{T}", "producedMana": [{"color": color, "amount": 1}],
    })
}

pub fn titled(input: Value, title: &str) -> Value {
    with(input, json!({"presentation": {"title": title}}))
}
