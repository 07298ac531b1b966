//! A program that somebody wrote against release 9266891. It uses all that the library offered
//! then, and must compile and pass unchanged: add to it for a later release, and edit nothing.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Debug;
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use clap::ValueEnum;
use deckpilot::Pilot;
use deckpilot::protocol::{
    Action, Block, By, Card, Choice, Decision, DeckChoice, DeckCounts, ErrorCode, Kind, MAX_DEPTH,
    MAX_MESSAGE_BYTES, MAX_OPTIONS, MAX_VALUES, ManaPool, Objective, Opponent, Phase, Player,
    Plotted, ProtocolError, Request, State, Text, Via,
};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// Casts a Bolt when it can, and otherwise does nothing.
#[derive(Default)]
struct Burner {
    seed: Option<u64>,
}

impl Pilot for Burner {
    fn choose(&mut self, request: &Request) -> Decision {
        let is_bolt = |option: &Choice| {
            let card = option.card.as_ref().filter(|_| option.action == Action::Cast);
            card.is_some_and(|card| card.is("lightning bolt")) && !option.unpayable
        };
        let bolt = request.options.iter().position(is_bolt);
        let choice = bolt.or(request.options.iter().position(Choice::declines)).unwrap_or(0);
        Decision::new(choice, By::Rules)
    }

    fn begin_game(&mut self, seed: u64) {
        self.seed = Some(seed);
    }
}

/// It implements no more than it has to.
struct First;

impl Pilot for First {
    fn choose(&mut self, _: &Request) -> Decision {
        Decision::new(0, By::Forced)
    }
}

fn read<T: DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).unwrap()
}

/// It is written as this JSON, and read from it.
#[track_caller]
fn assert_wire<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: &T, wire: Value) {
    assert_eq!(json!(value), wire);
    assert_eq!(*value, read(wire));
}

#[track_caller]
fn assert_words<T: Serialize + DeserializeOwned + PartialEq + Debug>(values: &[T], words: &str) {
    assert_eq!(values.len(), words.split_whitespace().count());
    values.iter().zip(words.split_whitespace()).for_each(|(it, word)| assert_wire(it, json!(word)));
}

/// A later release may write more fields than these.
#[track_caller]
fn assert_writes(value: &impl Serialize, fields: &Value) {
    let written = json!(value);
    for (name, field) in fields.as_object().unwrap() {
        assert_eq!(&written[name], field, "{name}");
    }
}

#[test]
fn pilots_of_its_own_answer_on_another_thread() {
    let bolt = Choice::with_card(Action::Cast, Card::named("Lightning Bolt"));
    let request = Request::new(Kind::Main, vec![Choice::new(Action::Pass), bolt], State::default());
    let pilots: [Box<dyn Pilot>; 2] = [Box::new(Burner::default()), Box::new(First)];
    let play = move |mut pilot: Box<dyn Pilot>| {
        pilot.begin_game(7);
        pilot.choose(&request).choice
    };
    assert_eq!(std::thread::spawn(move || pilots.map(play)).join().unwrap(), [1, 0]);

    let mut burner = Burner::default();
    burner.begin_game(7_u64);
    assert_eq!(burner.seed, Some(7));
}

#[test]
fn a_card_has_its_fields() {
    let name: Text = Cow::<'static, str>::Borrowed("Guttersnipe");
    let mut card = Card::named(name.clone());
    assert_wire(&card, json!("Guttersnipe"));
    assert!(card.is("GUTTERSNIPE") && card == Card::named(String::from("Guttersnipe")));
    assert_eq!(Card::default().name, "");

    card.name = name;
    card.id = Some(json!(1));
    card.controller = Some(Player::Own);
    card.ability = true;
    card.tapped = true;
    card.summoning_sick = true;
    card.attacking = true;
    card.blocking = Some(json!(2));
    card.plotted = Some(Plotted::Earlier);
    card.type_line = Some(Text::from("Creature"));
    card.mana_cost = Some(Text::from("{2}{R}"));
    card.oracle_text = Some(Text::from("Flying"));
    card.power = Some(2_i32);
    card.toughness = Some(3_i32);
    card.counters = BTreeMap::from([(String::from("stun"), 1_i64)]);
    let wire = json!({
        "name": "Guttersnipe", "id": 1, "controller": "self", "ability": true, "tapped": true,
        "summoning_sick": true, "attacking": true, "blocking": 2, "plotted": "earlier",
        "type_line": "Creature", "mana_cost": "{2}{R}", "oracle_text": "Flying", "power": 2,
        "toughness": 3, "counters": {"stun": 1},
    });
    assert_wire(&card, wire.clone());

    // These two are the type's own functions, which serde's traits call for an object.
    assert_eq!(Card::serialize(&card, serde_json::value::Serializer).unwrap(), wire);
    assert_eq!(Card::deserialize(wire).unwrap(), card);

    let printed: Card = read(json!({"name": "Goyf", "power": "*", "toughness": "1"}));
    assert_eq!([printed.power, printed.toughness], [None, Some(1)]);
}

#[test]
fn an_option_has_its_fields() {
    assert_eq!(Choice::default().action, Action::default());
    assert!(Choice::new(Action::Attack).declines() && !Choice::new(Action::Yes).declines());

    let mut option = Choice::default();
    option.action = Action::Cast;
    option.card = Some(Card::named("Lava Dart"));
    option.via = Some(Via::Flashback);
    option.player = Some(Player::Opponent);
    option.text = Some(Text::from("words"));
    option.value = Some(3_i64);
    option.attackers = vec![Card::named("Robot")];
    option.blocks = vec![Block { blocker: Card::named("Wall"), attacker: Card::named("Bear") }];
    option.unpayable = true;
    let wire = json!({
        "action": "cast", "card": "Lava Dart", "via": "flashback", "player": "opponent",
        "text": "words", "value": 3, "attackers": ["Robot"],
        "blocks": [{"blocker": "Wall", "attacker": "Bear"}], "unpayable": true,
    });
    assert_wire(&option, wire);
}

#[test]
fn a_state_has_its_fields() {
    let mut state = State::default();
    assert!(state.is_sorcery_time() && state == read(json!({})));
    assert_eq!([state.life, state.opponent.life], [20, 20]);
    assert_eq!([state.turn, state.picks_left], [1, 1]);

    let cards = |name: &'static str| vec![Card::named(name)];
    let mut opponent = Opponent::default();
    opponent.life = -1_i32;
    opponent.battlefield = cards("Island");
    opponent.graveyard = cards("Swamp");
    opponent.hand_size = 2_u32;
    let theirs =
        json!({"life": -1, "battlefield": ["Island"], "graveyard": ["Swamp"], "hand_size": 2});
    assert_writes(&opponent, &theirs);

    state.turn = 4_u32;
    state.phase = Phase::Combat;
    state.active = false;
    state.life = 7_i32;
    state.land_played = true;
    state.cards_drawn = 2_u32;
    state.spells_cast = 3_u32;
    state.mulligans = 1_u32;
    state.hand = cards("A");
    state.battlefield = cards("B");
    state.graveyard = cards("C");
    state.exile = cards("D");
    state.stack = cards("E");
    state.opponent = opponent;
    state.blocks_declared = true;
    state.block_limit = Some(1_u32);
    state.library = Some(Arc::new(BTreeMap::from([(String::from("F"), 9_u32)])));
    state.source = Some(Card::named("G"));
    state.mana_pool = ManaPool::Amount(2);
    state.mana_due = 5_u32;
    state.picked = cards("H");
    state.picks_left = 6_u32;
    state.pending_draws = 8_u32;
    let mut wire = json!({
        "turn": 4, "phase": "combat", "active": false, "life": 7, "land_played": true,
        "cards_drawn": 2, "spells_cast": 3, "mulligans": 1, "hand": ["A"], "battlefield": ["B"],
        "graveyard": ["C"], "exile": ["D"], "stack": ["E"], "blocks_declared": true,
        "block_limit": 1, "library": {"F": 9}, "source": "G", "mana_pool": 2, "mana_due": 5,
        "picked": ["H"], "picks_left": 6, "pending_draws": 8,
    });
    assert_writes(&state, &wire);
    wire["opponent"] = theirs;
    assert!(state == read(wire) && !state.is_sorcery_time());
}

#[test]
fn a_request_has_its_fields() {
    let mut request = Request::new(Kind::Main, Vec::new(), State::default());
    request.kind = Kind::Confirm;
    request.options = vec![Choice::new(Action::Yes)];
    request.state = State::default();
    request.deck = Some(DeckChoice::Name(String::from("tron")));
    request.objective = Some(Objective::Duel);
    request.explain = true;
    request.deadline_ms = Some(50_u64);
    request.clock_ms = Some(60_u64);
    request.game = Some(json!("g"));
    let mut wire = json!({
        "kind": "confirm", "options": [{"action": "yes"}], "deck": "tron", "objective": "duel",
        "explain": true, "deadline_ms": 50, "clock_ms": 60, "game": "g",
    });
    assert_writes(&request, &wire);
    wire["state"] = json!({});
    assert_eq!(request, read(wire));
}

#[test]
fn an_answer_and_an_error_have_their_fields() {
    let mut decision = Decision::new(0, By::Rules);
    assert_eq!(json!(decision), json!({"choice": 0, "by": "rules"}));
    decision.choice = 1_usize;
    decision.by = By::Policy;
    decision.model = Some(Arc::<str>::from("mine"));
    decision.scores = Some(vec![0.25_f32, 0.75]);
    decision.expected_turn = Some(4.5_f32);
    let wire = json!({
        "choice": 1, "by": "policy", "model": "mine", "scores": [0.25, 0.75], "expected_turn": 4.5,
    });
    assert_eq!(json!(decision), wire);

    let error = ProtocolError { code: ErrorCode::NoOptions, message: String::from("none") };
    assert_wire(&error, json!({"code": "no_options", "message": "none"}));
    assert_eq!(Box::<dyn std::error::Error + Send + Sync>::from(error).to_string(), "none");
}

#[test]
fn the_open_sets_keep_their_words_and_take_new_ones() {
    let new = || String::from("unheard_of");
    let kinds = {
        use Kind::*;
        let steps = [Mulligan, Bottom, Discard, Sacrifice, Select, Main, Target, Madness, Confirm];
        [&steps[..], &[Mode, Number, Attack, Block, Other(new())]].concat()
    };
    let words = "mulligan bottom discard sacrifice select main target madness confirm
                 mode number attack block unheard_of";
    assert_words(&kinds, words);
    let actions = {
        use Action::*;
        let plays = [Keep, Mulligan, Choose, Done, Pass, PlayLand, Cast, Plot, Activate, Target];
        let others = [Yes, No, Mode, Number, Attack, Block, Cancel, Concede, Other(new())];
        [&plays[..], &others].concat()
    };
    let words = "keep mulligan choose done pass play_land cast plot activate target
                 yes no mode number attack block cancel concede unheard_of";
    assert_words(&actions, words);
    let ways = [Via::Flashback, Via::Alternative, Via::Plot, Via::Other(new())];
    assert_words(&ways, "flashback alternative plot unheard_of");
    assert_words(
        &[Player::Own, Player::Opponent, Player::Other(new())],
        "self opponent unheard_of",
    );
    assert_eq!(
        [Kind::Main.as_str(), Action::PlayLand.as_str(), Via::Plot.as_str(), Player::Own.as_str()],
        ["main", "play_land", "plot", "self"]
    );

    let deciders = [By::Policy, By::Scorer, By::Rules, By::Guard, By::Forced, By::Fallback];
    assert_words(&deciders, "policy scorer rules guard forced fallback");
    assert!(deciders.is_sorted());
    let codes = {
        use ErrorCode::*;
        [InvalidUtf8, InvalidJson, InvalidRequest, NoOptions, TooLarge, TooDeep]
    };
    assert_words(&codes, "invalid_utf8 invalid_json invalid_request no_options too_large too_deep");
}

/// These are not `#[non_exhaustive]`, so a new variant would break a `match` like those here.
#[test]
fn the_closed_sets_stay_closed() {
    let phases = {
        use Phase::*;
        [Upkeep, Draw, Main1, Combat, Main2, End]
    };
    assert_words(&phases, "upkeep draw main1 combat main2 end");
    assert_eq!(Phase::default(), Phase::Main1);
    for phase in phases {
        match phase {
            Phase::Main1 | Phase::Main2 => assert!(phase.is_main()),
            Phase::Upkeep | Phase::Draw | Phase::Combat | Phase::End => assert!(!phase.is_main()),
        }
    }
    for plotted in [Plotted::ThisTurn, Plotted::Earlier] {
        match plotted {
            Plotted::ThisTurn => assert_wire(&plotted, json!("this_turn")),
            Plotted::Earlier => assert_wire(&plotted, json!("earlier")),
        }
    }
    assert_eq!(Objective::value_variants(), [Objective::Goldfish, Objective::Duel]);
    for objective in Objective::value_variants() {
        let word = match objective {
            Objective::Goldfish => "goldfish",
            Objective::Duel => "duel",
        };
        assert_wire(objective, json!(word));
        assert_eq!(Objective::from_str(word, false), Ok(*objective));
    }
    let two_red = BTreeMap::from([(String::from("R"), 2_u32)]);
    let pools = [
        ManaPool::Amount(2_u32),
        ManaPool::Symbols(String::from("RR")),
        ManaPool::ByColor(two_red),
    ];
    for pool in &pools {
        match pool {
            ManaPool::Amount(amount) => assert_wire(pool, json!(amount)),
            ManaPool::Symbols(symbols) => assert_wire(pool, json!(symbols)),
            ManaPool::ByColor(amounts) => assert_wire(pool, json!(amounts)),
        }
        assert_eq!(pool.total() + ManaPool::default().total(), 2_u32);
    }
    let counts: DeckCounts = Arc::new(BTreeMap::from([(String::from("Mountain"), 60_u32)]));
    for deck in &[DeckChoice::Name(String::from("madness")), DeckChoice::Counts(counts)] {
        match deck {
            DeckChoice::Name(name) => assert_wire(deck, json!(name)),
            DeckChoice::Counts(counts) => assert_wire(deck, json!(counts)),
        }
    }
}

#[test]
fn the_limits_are_no_tighter() {
    let limits: [usize; 4] = [MAX_MESSAGE_BYTES, MAX_DEPTH, MAX_VALUES, MAX_OPTIONS];
    let released = [16 << 20, 128, 500_000, 10_000];
    assert!(limits.iter().zip(&released).all(|(now, released)| now >= released), "{limits:?}");
}

#[test]
fn every_type_keeps_its_traits() {
    macro_rules! implement {
        ($($type:ty),+ => $($bounds:tt)+) => {{
            fn check<T: $($bounds)+>() {}
            $(check::<$type>();)+
        }};
    }
    implement!(
        Action, Block, By, Card, Choice, Decision, DeckChoice, ErrorCode, Kind, ManaPool,
        Objective, Opponent, Phase, Player, Plotted, ProtocolError, Request, State, Via
        => Clone + Debug + PartialEq + Serialize + JsonSchema
            + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static
    );
    implement!(
        Action, Block, By, Card, Choice, DeckChoice, ErrorCode, Kind, ManaPool, Objective,
        Opponent, Phase, Player, Plotted, ProtocolError, Request, State, Via
        => DeserializeOwned
    );
    implement!(
        Action, Block, Card, Choice, DeckChoice, Kind, ManaPool, Objective, Opponent, Phase,
        Player, Plotted, State, Via
        => Hash
    );
    implement!(
        Action, By, DeckChoice, ErrorCode, Kind, ManaPool, Objective, Phase, Player, Plotted,
        ProtocolError, Via
        => Eq
    );
    implement!(Action, Card, Choice, ManaPool, Opponent, Phase, State => Default);
    implement!(By, ErrorCode, Objective, Phase, Plotted => Copy);
    implement!(By => Ord);
    implement!(Objective => ValueEnum);
    implement!(ProtocolError => std::error::Error);

    let schema = json!(schemars::schema_for!(Request));
    assert_eq!(schema["required"], json!(["kind", "options", "state"]));
}
