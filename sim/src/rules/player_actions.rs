//! The effects that are done to players or by them, and not to things.

use deckpilot_cards::{Colors, Effect, Event, Subtype, Types, Zones};
use rand::RngExt;

use super::selectors::Past;
use crate::limits;
use crate::set::{Id, Set};
use crate::state::{Asking, Detail, Frame, Happening, Move, Position, Task};

impl<'p> Position<'p> {
    pub(crate) fn act_alone(&mut self, effect: &Effect, frame: &mut Frame<'p>) -> Option<()> {
        let cx = &mut frame.cx;
        match effect {
            Effect::SetX(amount) => cx.entry.x = self.amount(amount, cx),
            Effect::TapSymbol => _ = self.tap(Set::of(cx.source)),
            Effect::UntapSymbol => _ = self.untap(Set::of(cx.source)),
            Effect::PayLife(amount) => {
                cx.done_amount = self.lose_life(cx.actor, self.amount(amount, cx));
            }
            Effect::Draw(players, count) => {
                let (count, mut drawn) = (self.amount(count, cx), Set::EMPTY);
                for player in self.players(players, cx) {
                    drawn |= (0..count).map_while(|_| self.draw(player)).collect();
                }
                (cx.memory.them, cx.memory.done, cx.did) = (drawn, drawn, !drawn.is_empty());
            }
            Effect::GainLife(players, amount)
            | Effect::LoseLife(players, amount)
            | Effect::SetLife(players, amount) => {
                self.game.batch += 1;
                let amount = self.amount(amount, cx);
                let changes = self.players(players, cx).map(|player| match effect {
                    Effect::GainLife(..) => self.gain_life(player, amount),
                    Effect::LoseLife(..) => self.lose_life(player, amount),
                    _ => {
                        let change = amount - self.life(player);
                        self.gain_life(player, change) + self.lose_life(player, -change)
                    }
                });
                cx.done_amount = changes.sum();
                cx.did = cx.done_amount > 0;
            }
            Effect::FlipCoin => {
                cx.did = self.random.random();
                self.game.chance_mattered = true;
            }
            Effect::RollDie(sides) => {
                cx.entry.x = self.random.random_range(1..=(*sides).max(1));
                self.game.chance_mattered = true;
            }
            Effect::ExtraCombat => {
                self.game.turn.extra_combats = self.game.turn.extra_combats.saturating_add(1);
            }
            Effect::Shuffle(players)
            | Effect::BecomeMonarch(players)
            | Effect::TakeInitiative(players)
            | Effect::ExtraTurn(players)
            | Effect::Win(players)
            | Effect::Lose(players) => {
                self.players(players, cx).for_each(|player| self.act_on_player(player, effect));
            }
            _ => self.choose(effect, frame)?,
        }
        Some(())
    }

    fn act_on_player(&mut self, player: Id, effect: &Effect) {
        match effect {
            Effect::Shuffle(_) => return self.shuffle(player),
            Effect::BecomeMonarch(_) => self.game.monarch = player,
            Effect::TakeInitiative(_) => {
                self.game.initiative = player;
                let detail = Detail::Action("initiative");
                self.raise(Happening { detail, ..self.happening(Event::Announced, player) });
            }
            Effect::ExtraTurn(_) => {
                let turns = &mut self.player_mut(player).extra_turns;
                *turns = turns.saturating_add(1);
            }
            Effect::Win(_) => self.player_mut(player.opponent()).has_lost = true,
            _ => self.player_mut(player).has_lost = true,
        }
        self.touch();
    }

    fn choose(&mut self, effect: &Effect, frame: &mut Frame<'p>) -> Option<()> {
        let cx = &mut frame.cx;
        match effect {
            Effect::ChooseNumber(most) => {
                let most = self.amount(most, cx).min(limits::X);
                cx.entry.x = self.ask_number(cx.actor, Asking::X, |_| 0..=most)?;
                return Some(());
            }
            Effect::ChooseColor(among) => {
                let among = if among.is_empty() { Colors::FIVE } else { *among };
                cx.entry.chosen.color = self.ask_color(cx.actor, among)?;
            }
            Effect::ChooseType(kind) => {
                let actor = cx.actor;
                let answer =
                    self.ask(actor, Asking::Type, |game| game.offer_types(actor, *kind))?;
                cx.entry.chosen.subtype = if let Move::Type(it) = answer { Some(it) } else { None };
            }
            _ => return Some(()),
        }
        if frame.task == Task::Enter {
            self[cx.source].chosen = cx.chosen;
            self.touch();
        }
        Some(())
    }

    /// Of the hundreds of creature types, only those of cards that the player knows of.
    fn offer_types(&mut self, player: Id, kind: Types) {
        if kind.contains(Types::LAND) {
            return self.options.extend(Subtype::BASIC_LANDS.map(Move::Type));
        }
        let hidden = self.cards(player.opponent(), Zones::HAND | Zones::LIBRARY);
        for id in self.zone(Zones::all()) - hidden {
            for subtype in self.traits(id, Past::NONE).subtypes {
                if subtype.kind() == Types::CREATURE && !self.options.contains(&Move::Type(subtype))
                {
                    self.offer(Move::Type(subtype));
                }
            }
        }
    }
}
