//! A duel's request as the network's input. A card is described by what it says, never by its name
//! or id.
//!
//! Every input is a byte, on a scale where [`ONE`] is 1. The options carry what the rules know of
//! them, so a change to the duel rules' values is a change of features.

use crate::card_text::effects::Effect;
use crate::card_text::keywords::Keywords;
use crate::card_text::mana::Mana;
use crate::card_text::oracle::CardFacts;
use crate::card_text::reading::Reading;
use crate::card_text::targeting::aims_at_own_side;
use crate::model::rows::Rows;
use crate::protocol::{Action, Card, Choice, Kind, Phase, Player, Request, State, Via};

pub const DUEL_FEATURE_VERSION: u32 = 2;
const ONE: f32 = 16.0;
/// An option that the rules put further behind their best is not shown to the network.
const WIDEST_GAP: f32 = 15.0;
/// The rules mark an option to avoid with a value below this.
const AVOIDED: f32 = -500.0;
const MOST_OPTIONS: usize = 24;
const MOST_PER_ZONE: usize = 24;
const ZONES: usize = 7;

const KINDS: [Kind; 13] = {
    use Kind::*;
    [
        Mulligan, Bottom, Discard, Sacrifice, Select, Main, Target, Madness, Confirm, Mode, Number,
        Attack, Block,
    ]
};
const ACTIONS: [Action; 16] = {
    use Action::*;
    [
        Keep, Mulligan, Choose, Done, Pass, PlayLand, Cast, Plot, Activate, Target, Yes, No, Mode,
        Number, Attack, Block,
    ]
};

/// What the duel rules make of a request.
pub struct RulesOpinion {
    /// The player's prospects as things stand.
    pub outlook: f32,
    /// One for each option.
    pub values: Vec<f32>,
    /// For each option: the life and the creatures' worth that the player loses, then the opponent.
    pub losses: Vec<[f32; 4]>,
    /// The options that the guards allow, best first.
    pub ranked: Vec<usize>,
}

pub struct DuelInputs {
    pub global: Rows,
    pub cards: Rows,
    pub options: Rows,
    /// For each row of `options`, its index in the request. The rules' choice is first.
    pub contenders: Vec<usize>,
    /// For each row, how far the rules put it behind the first.
    pub gaps: Vec<f32>,
}

#[derive(Default)]
struct Levels(Vec<u8>);

impl Levels {
    fn amount(&mut self, amount: f32, unit: f32) {
        self.0.push((ONE * amount / unit).round().clamp(0.0, 4.0 * ONE) as u8);
    }

    fn signed(&mut self, amount: f32, unit: f32) {
        self.amount(amount, unit);
        self.amount(-amount, unit);
    }

    fn flags(&mut self, flags: impl IntoIterator<Item = bool>) {
        flags.into_iter().for_each(|flag| self.amount(flag.into(), 1.0));
    }

    fn card(&mut self, card: &Card, mana: &Mana) {
        let (reading, (power, toughness)) = (Reading::of(card), card.size());
        let counters = |stun| {
            card.counters
                .iter()
                .filter(|(kind, _)| kind.eq_ignore_ascii_case("stun") == stun)
                .map(|(_, &count)| count as f32)
                .sum()
        };
        self.flags(
            ["Land", "Creature", "Instant", "Sorcery", "Artifact", "Enchantment"]
                .map(|kind| card.types().contains(kind)),
        );
        self.flags([
            card.tapped,
            card.summoning_sick,
            card.attacking,
            card.blocking.is_some(),
            card.cost().contains("{X}"),
        ]);
        self.flags([
            reading.makes_mana,
            reading.flashback.is_some(),
            reading.madness.is_some(),
            !reading.modes.is_empty(),
        ]);
        self.flags((0..Keywords::COUNT).map(|place| reading.keywords.0 >> place & 1 == 1));
        self.flags(
            (0..Effect::KINDS)
                .map(|kind| reading.all_effects().any(|effect| effect.kind() == kind)),
        );
        [card.mana_value() as f32, power as f32, toughness as f32, counters(false)]
            .into_iter()
            .for_each(|amount| self.amount(amount, 4.0));
        [counters(true), reading.lasting_lines as f32, mana.missing_colors(card.cost()) as f32]
            .into_iter()
            .for_each(|amount| self.amount(amount, 2.0));
    }
}

impl DuelInputs {
    /// Whether this kind of request has features.
    pub fn covers(request: &Request) -> bool {
        KINDS.contains(&request.kind)
    }

    pub fn new(request: &Request, opinion: &RulesOpinion) -> Self {
        let RulesOpinion { values, ranked, .. } = opinion;
        let state = &request.state;
        let mut contenders = ranked.clone();
        let best = contenders[0];
        let is_close =
            |index: usize| values[index] > AVOIDED && values[best] - values[index] <= WIDEST_GAP;
        contenders.retain(|&index| index == best || is_close(index));
        contenders.truncate(MOST_OPTIONS);
        // The colours that the player has or holds.
        let mana = Mana::of_sources(
            state.battlefield.iter().chain(state.hand.iter().filter(|card| card.is_land())),
        );
        let option_row = |&index: &usize| option(request, opinion, index, &mana).0;
        Self {
            global: Rows::of([global(request, opinion.outlook).0]),
            cards: cards(state, &mana),
            options: Rows::of(contenders.iter().map(option_row)),
            gaps: contenders.iter().map(|&index| values[best] - values[index]).collect(),
            contenders,
        }
    }

    pub fn blank() -> Self {
        let request = Request::new(Kind::Main, vec![Choice::new(Action::Pass)], State::default());
        let opinion = RulesOpinion {
            outlook: 0.0,
            values: vec![0.0],
            losses: vec![[0.0; 4]],
            ranked: vec![0],
        };
        Self::new(&request, &opinion)
    }
}

fn global(request: &Request, outlook: f32) -> Levels {
    use Phase::*;
    let (state, mut row) = (&request.state, Levels::default());
    let count = |cards: &[Card], wanted: fn(&Card) -> bool| {
        cards.iter().filter(|card| wanted(card)).count() as f32
    };
    row.flags(KINDS.iter().map(|kind| *kind == request.kind));
    row.flags([Upkeep, Draw, Main1, Combat, Main2, End].map(|phase| phase == state.phase));
    row.flags([
        state.active,
        state.land_played,
        state.blocks_declared,
        state.block_limit.is_some(),
        !state.stack.is_empty(),
    ]);
    row.signed(outlook, 15.0);
    row.amount(state.turn as f32, 8.0);
    row.amount(state.mulligans as f32, 1.0);
    row.amount(Mana::of(state).amount() as f32, 4.0);
    row.flags((0..6).map(|lands| count(&state.hand, Card::is_land) > lands as f32));
    let sides = [
        (state.life, state.hand.len() as u32, &state.battlefield),
        (state.opponent.life, state.opponent.hand_size, &state.opponent.battlefield),
    ];
    for (life, hand_size, permanents) in sides {
        row.amount(life as f32, 20.0);
        row.amount(8.0 - life as f32, 4.0);
        row.amount(hand_size as f32, 4.0);
        row.amount(count(permanents, Card::is_land), 5.0);
        row.amount(count(permanents, |card| card.is_land() && !card.tapped), 5.0);
        row.amount(count(permanents, Card::is_creature), 3.0);
        row.amount(permanents.iter().map(|card| card.size().0.max(0) as f32).sum(), 8.0);
    }
    row
}

/// Sorted, so that no order of the engine's changes a sum.
fn cards(state: &State, mana: &Mana) -> Rows {
    let stacked = |own: bool| {
        state.stack.iter().filter(move |card| (card.controller != Some(Player::Opponent)) == own)
    };
    let zones: [Vec<&Card>; ZONES] = [
        state.hand.iter().collect(),
        state.battlefield.iter().collect(),
        state.opponent.battlefield.iter().collect(),
        state.graveyard.iter().filter(|card| card.text().contains("Flashback")).collect(),
        stacked(true).collect(),
        stacked(false).collect(),
        state.source.iter().collect(),
    ];
    let row = |zone: usize, card: &Card| {
        let mut row = Levels::default();
        row.flags((0..ZONES).map(|other| other == zone));
        row.card(card, mana);
        row.0
    };
    let mut rows = vec![row(ZONES, &Card::default())];
    for (zone, cards) in zones.iter().enumerate() {
        rows.extend(
            cards
                .iter()
                .filter(|card| !card.is_land())
                .take(MOST_PER_ZONE)
                .map(|card| row(zone, card)),
        );
    }
    rows.sort_unstable();
    Rows::of(rows)
}

fn option(request: &Request, opinion: &RulesOpinion, index: usize, mana: &Mana) -> Levels {
    let (option, state, mut row) = (&request.options[index], &request.state, Levels::default());
    let best = opinion.ranked[0];
    let gap = opinion.values[best] - opinion.values[index];
    row.amount(gap, 4.0);
    row.amount(gap, 0.5);
    row.flags([
        index == best,
        option.declines(),
        option.player.is_some(),
        aims_at_own_side(option, state),
    ]);
    row.flags(ACTIONS.iter().map(|action| *action == option.action));
    row.flags([Via::Flashback, Via::Alternative, Via::Plot].map(|via| option.via == Some(via)));
    opinion.losses[index].iter().for_each(|&loss| row.amount(loss, 5.0));
    row.amount(option.value.unwrap_or(0) as f32, 4.0);
    row.amount((option.attackers.len() + option.blocks.len()) as f32, 3.0);
    let subject = option
        .card
        .as_ref()
        .or(option.blocks.first().map(|block| &block.blocker))
        .or(option.attackers.first());
    let described = subject.and_then(|card| {
        state
            .hand
            .iter()
            .chain(&state.battlefield)
            .find(|other| card.type_line.is_none() && card.refers_to(other))
    });
    row.card(described.or(subject).unwrap_or(&Card::default()), mana);
    row
}
