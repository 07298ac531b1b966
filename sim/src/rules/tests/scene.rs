//! A position that is set up, and played, by the names of cards.

use std::sync::Arc;

use deckpilot_cards::{Card, Steps, WayName, Zones, definition};

use crate::{Asking, Id, Move, Pool, Position, Set, Settings};

const LIBRARY: &str = "library: 10 Wastes";

fn card(name: &str) -> Arc<Card> {
    let start = format!("(\"{name}\"");
    match include_str!("cards.txt").lines().find(|line| line.starts_with(&start)) {
        Some(line) => line.parse::<Card>().unwrap_or_else(|error| panic!("{name}: {error}")).into(),
        None => definition(name).unwrap_or_else(|| panic!("no card is called {name}")),
    }
}

pub struct Scene(pub Position<'static>);

impl std::ops::Deref for Scene {
    type Target = Position<'static>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl Scene {
    /// A side is such as `2 Forest, Bear; hand: Zap`. A library has its top last. It is the first
    /// player's main phase.
    pub fn new(mine: &str, theirs: &str) -> Self {
        let (mut pool, mut cards) = (Pool::default(), Vec::new());
        for (owner, side) in Id::PLAYERS.into_iter().zip([mine, theirs]) {
            for part in [LIBRARY].into_iter().chain(side.split("; ")) {
                let (zone, names) = part.split_once(": ").unwrap_or(("battlefield", part));
                let zone = Zones::from_name(&zone.to_uppercase()).unwrap();
                for item in names.split(", ").filter(|item| !item.is_empty()) {
                    let counted =
                        item.split_once(' ').and_then(|(n, it)| Some((n.parse().ok()?, it)));
                    let (count, name) = counted.unwrap_or((1, item));
                    cards.extend(vec![(pool.add(&card(name)), owner, zone); count]);
                }
            }
        }
        assert_eq!(pool.faults(), [""; 0]);
        let settings = Settings { asks_always: true, unfolded: true, ..Settings::default() };
        let mut position = Position::empty(Box::leak(pool.into()), 1, settings);
        position.game.turn.number = 3;
        for (face, owner, zone) in cards {
            position.put(face, owner, zone);
        }
        position.advance();
        Self(position)
    }

    /// `me`, `them`, a name, or `their` and a name.
    pub fn all(&self, name: &str) -> Set {
        let [me, them] = Id::PLAYERS;
        let (owner, name) = match name {
            "me" => return Set::of(me),
            "them" => return Set::of(them),
            _ => name.strip_prefix("their ").map_or((me, name), |name| (them, name)),
        };
        let is_named = |id: Id| self.pool[self[id].card].printed.name == name;
        self.cards(owner, Zones::all()).filter(is_named)
    }

    pub fn id(&self, name: &str) -> Id {
        self.all(name).first().unwrap_or_else(|| panic!("there is no {name}"))
    }

    pub fn place(&self, name: &str) -> Zones {
        self.all(name).into_iter().map(|id| self[id].zone).collect()
    }

    pub fn size(&self, name: &str) -> (i16, i16) {
        let traits = self[self.id(name)].traits;
        (traits.power, traits.toughness)
    }

    pub fn tapped(&self, name: &str) -> usize {
        (self.all(name) & self.game.board.tapped).len()
    }

    pub fn lives(&self) -> [i32; 2] {
        Id::PLAYERS.map(|player| self.life(player))
    }

    pub fn hand_size(&self) -> usize {
        self.cards(Id::PLAYERS[0], Zones::HAND).len()
    }

    pub fn asking(&self) -> Asking {
        self.question().expect("the game goes on").asking
    }

    /// A question with one answer is then answered too, but for a priority.
    #[track_caller]
    pub fn say(&mut self, answer: Move) -> &mut Self {
        assert!(self.moves().contains(&answer), "{answer:?} is not in {:?}", self.moves());
        self.0.play(answer);
        while let &[only] = self.moves()
            && self.asking() != Asking::Priority
        {
            self.0.play(only);
        }
        self
    }

    fn find(&self, name: &str, names: impl Fn(Move) -> Option<Id>) -> Option<Move> {
        let ids = self.all(name);
        self.moves().iter().copied().find(|it| names(*it).is_some_and(|id| ids.has(id)))
    }

    fn play_of(&self, name: &str) -> Option<Move> {
        self.find(name, |option| match option {
            Move::Cast(id, _) | Move::PlayLand(id, _) | Move::Activate(id, _) => Some(id),
            Move::Attack(id) => Some(id),
            _ => None,
        })
    }

    pub fn offers(&self, name: &str) -> bool {
        self.play_of(name).is_some()
    }

    /// Casts, plays, activates or attacks with it. If it is theirs, they first get priority.
    #[track_caller]
    pub fn use_(&mut self, name: &str) -> &mut Self {
        if !self.offers(name) && self.question().unwrap().player != self[self.id(name)].owner {
            self.say(Move::Pass);
        }
        self.say(self.play_of(name).unwrap_or_else(|| panic!("no {name} in {:?}", self.moves())))
    }

    #[track_caller]
    pub fn cast_by(&mut self, name: &str, way: WayName) -> &mut Self {
        self.say(Move::Cast(self.id(name), way))
    }

    #[track_caller]
    pub fn pick(&mut self, name: &str) -> &mut Self {
        let option = self.find(name, |it| if let Move::Pick(id) = it { Some(id) } else { None });
        self.say(option.unwrap_or_else(|| panic!("no {name} in {:?}", self.moves())))
    }

    /// Picks the target, or checks that it was the only one.
    #[track_caller]
    pub fn at(&mut self, name: &str) -> &mut Self {
        if self.asking() == Asking::Target {
            return self.pick(name);
        }
        let (ids, mut targets) = (self.all(name), self.stack.iter().flat_map(|it| &it.targets));
        assert!(targets.any(|target| ids.has(target.id)), "{name} is no target");
        self
    }

    fn pass_while(&mut self, goes_on: impl Fn(&Self) -> bool) -> &mut Self {
        while self.moves().contains(&Move::Pass) && goes_on(self) {
            self.say(Move::Pass);
        }
        self
    }

    /// Passes until the stack is empty, or something else is asked.
    pub fn resolve(&mut self) -> &mut Self {
        self.pass_while(|scene| !scene.stack.is_empty())
    }

    pub fn resolve_one(&mut self) -> &mut Self {
        let top = self.stack.last().copied();
        self.pass_while(|scene| scene.stack.last().copied() == top)
    }

    pub fn pass_to(&mut self, step: Steps) -> &mut Self {
        self.pass_while(|scene| scene.game.turn.step != step)
    }

    /// To this player's next upkeep, with no attack on the way.
    pub fn pass_round(&mut self) -> &mut Self {
        let number = self.turn_number() + 2;
        while self.turn_number() < number {
            self.say(self.moves()[0]);
        }
        self
    }

    pub fn attack(&mut self, names: &[&str]) -> &mut Self {
        self.pass_to(Steps::ATTACKERS);
        names.iter().for_each(|name| _ = self.use_(name));
        if self.asking() == Asking::Attack {
            self.say(Move::Done);
        }
        self
    }

    /// All of these block the one attacker.
    pub fn block(&mut self, names: &[&str]) -> &mut Self {
        self.pass_to(Steps::BLOCKERS);
        for name in names {
            let blocker =
                |it| if let Move::Block { blocker, .. } = it { Some(blocker) } else { None };
            self.say(self.find(name, blocker).expect("it can block"));
        }
        if self.asking() == Asking::Block {
            self.say(Move::Done);
        }
        self
    }
}
