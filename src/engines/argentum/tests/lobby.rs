use super::*;
use crate::engines::adapter::{Event, Unseated};

/// What the seat sends once the server has replied with these.
#[track_caller]
fn after(harness: &mut SeatHarness<Seat>, replies: &[Value]) -> Value {
    replies.iter().chain([&pong()]).for_each(|reply| harness.hear(reply));
    message(harness, &[])
}

/// A seat that the server has just welcomed. Its next message enters a lobby.
fn connected(company: Company) -> SeatHarness<Seat> {
    let mut harness = connecting(company, &Deck::madness());
    assert_eq!(message(&mut harness, &[])["type"], "connect");
    harness.hear(&json!({"type": "connected", "playerId": "us", "token": "secret"}));
    harness
}

#[test]
fn an_invitation_tells_its_code_and_then_submits_the_deck() {
    let mut harness = connected(Company::Guest);
    assert_eq!(after(&mut harness, &[]), json!({"type": "createQuickGameLobby", "vsAi": false}));
    let deck = after(&mut harness, &[json!({"type": "quickGameLobbyState", "lobbyId": "ABC"})]);
    assert_eq!(deck["deckList"]["Mountain"], 18);
    assert_eq!(after(&mut harness, &[])["type"], "setQuickGameLobbyReady");
    assert_eq!(harness.events, [Event::AwaitingOpponent("ABC".into())]);
}

#[test]
fn a_wrong_code_is_bad_input() {
    let mut harness = connected(Company::Host("NOPE".into()));
    assert_eq!(after(&mut harness, &[]), json!({"type": "joinQuickGameLobby", "lobbyId": "NOPE"}));
    harness.hear(&json!({"type": "error", "code": "GAME_NOT_FOUND", "message": "No such lobby"}));
    harness.sent(&[]);
    assert_eq!(
        harness.events,
        [Event::Unseated(Unseated::BadInput("the server refused: No such lobby".into()))]
    );
}

#[test]
fn a_new_connection_takes_the_seat_back_or_says_that_it_is_gone() {
    for (context, is_lost) in [(json!("game"), false), (Value::Null, true)] {
        let mut harness = connected(Company::Ai(None));
        after(&mut harness, &[]);
        harness.hear(&json!({"type": "gameStarted"}));
        harness.seat.handle_connected(harness.now);
        assert_eq!(message(&mut harness, &[])["token"], "secret");
        harness.hear(&json!({
            "type": "reconnected", "playerId": "us", "token": "secret", "context": context,
        }));
        harness.hear(&pong());
        assert!(harness.sent(&[]).is_empty());
        assert_eq!(matches!(harness.events[..], [Event::Unseated(Unseated::Lost(_))]), is_lost);
    }
}
