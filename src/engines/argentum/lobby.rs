//! Getting a seat through the server's quick lobby, and getting it back after a lost connection.

use std::collections::VecDeque;

use serde_json::{Value, json};

use crate::deck::Deck;
use crate::engines::adapter::{Event, Unseated};
use crate::engines::json::text;

/// The game to ask the server for.
pub struct Booking {
    /// The player's name.
    pub name: String,
    pub company: Company,
}

/// Whom to play against.
pub enum Company {
    /// The server's AI, with this deck, or with one that the server picks.
    Ai(Option<Deck>),
    /// Whoever joins the lobby that we make.
    Guest,
    /// Whoever made the lobby with this code.
    Host(String),
}

pub struct Lobby {
    booking: Booking,
    deck: Deck,
    /// Reclaims the seat on a new connection. Anyone who has it can, so it is a secret.
    token: Option<String>,
    stage: Stage,
    /// Each goes out once the last is known to have been accepted.
    to_send: VecDeque<Value>,
}

#[derive(PartialEq)]
enum Stage {
    Connecting { playing: bool },
    Outside,
    Entering,
    Inside,
    Playing,
}

impl Lobby {
    pub fn new(booking: Booking, deck: Deck) -> Self {
        Self {
            booking,
            deck,
            token: None,
            stage: Stage::Connecting { playing: false },
            to_send: VecDeque::new(),
        }
    }

    pub fn is_playing(&self) -> bool {
        matches!(self.stage, Stage::Playing | Stage::Connecting { playing: true })
    }

    pub fn handle_connected(&mut self) {
        self.stage = Stage::Connecting { playing: self.is_playing() };
        let name = &self.booking.name;
        self.to_send = [json!({"type": "connect", "playerName": name, "token": self.token})].into();
    }

    pub fn handle_message(&mut self, message: &Value) -> Option<Event> {
        let lost = |cause: String| Some(Event::Unseated(Unseated::Lost(cause)));
        match text(&message["type"]) {
            "connected" | "reconnected" => {
                self.token = message["token"].as_str().map(str::to_owned);
                let in_game = message["context"] == "game";
                if self.is_playing() && !in_game {
                    let cause = "the game ended, or the server was restarted, \
                                 while the connection was down";
                    return lost(cause.into());
                }
                self.stage = if in_game { Stage::Playing } else { Stage::Outside };
            }
            "quickGameLobbyState" if matches!(self.stage, Stage::Outside | Stage::Entering) => {
                self.stage = Stage::Inside;
                self.queue_decks_and_ready();
                let code = text(&message["lobbyId"]).to_owned();
                return matches!(self.booking.company, Company::Guest)
                    .then_some(Event::AwaitingOpponent(code));
            }
            "gameStarted" => self.stage = Stage::Playing,
            "quickGameLobbyClosed" => {
                return lost(format!("the lobby was closed: {}", text(&message["reason"])));
            }
            "sessionReplaced" => return lost("another connection has taken this seat".into()),
            "error" => {
                let cause = format!("the server refused: {}", text(&message["message"]));
                let bad_deck = message["code"] == "INVALID_DECK" || cause.contains("deck rejected");
                let bad_input = bad_deck || message["code"] == "GAME_NOT_FOUND";
                return if bad_input {
                    Some(Event::Unseated(Unseated::BadInput(cause)))
                } else {
                    lost(cause)
                };
            }
            _ => {}
        }
        None
    }

    fn queue_decks_and_ready(&mut self) {
        if let Company::Ai(Some(deck)) = &self.booking.company {
            let spec = json!({"type": "deck", "deckList": deck.choice()});
            self.to_send.push_back(json!({"type": "setQuickGameAiDeck", "spec": spec}));
        }
        let deck = self.deck.choice();
        self.to_send.push_back(json!({"type": "submitQuickGameLobbyDeck", "deckList": deck}));
        self.to_send.push_back(json!({"type": "setQuickGameLobbyReady", "ready": true}));
    }

    /// Call it only when the server has dealt with all that was sent. By then it has told a
    /// returning player of any lobby that it is still in, so no second one is made.
    pub fn next_message(&mut self) -> Option<Value> {
        if self.stage != Stage::Outside {
            return self.to_send.pop_front();
        }
        self.stage = Stage::Entering;
        Some(match &self.booking.company {
            Company::Host(code) => json!({"type": "joinQuickGameLobby", "lobbyId": code}),
            company => {
                json!({"type": "createQuickGameLobby", "vsAi": matches!(company, Company::Ai(_))})
            }
        })
    }
}
