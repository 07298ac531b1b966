use super::*;
use crate::engines::{Event, Unseated};

/// What the seat sends once the server has replied with these.
#[track_caller]
fn after(bench: &mut Bench<Seat>, replies: &[Value]) -> Value {
    replies.iter().chain([&pong()]).for_each(|reply| bench.hear(reply));
    message(bench, &[])
}

fn connected(company: Company) -> (Bench<Seat>, Value) {
    let mut bench = connecting(company, &Deck::madness());
    assert_eq!(message(&mut bench, &[])["type"], "connect");
    let entry =
        after(&mut bench, &[json!({"type": "connected", "playerId": "us", "token": "secret"})]);
    (bench, entry)
}

#[test]
fn an_invitation_tells_its_code_and_then_submits_the_deck() {
    let (mut bench, entry) = connected(Company::Guest);
    assert_eq!(entry, json!({"type": "createQuickGameLobby", "vsAi": false}));
    let deck = after(&mut bench, &[json!({"type": "quickGameLobbyState", "lobbyId": "ABC"})]);
    assert_eq!(deck["deckList"]["Mountain"], 18);
    assert_eq!(after(&mut bench, &[])["type"], "setQuickGameLobbyReady");
    assert_eq!(bench.events, [Event::AwaitingOpponent("ABC".into())]);
}

#[test]
fn a_wrong_code_is_bad_input() {
    let (mut bench, entry) = connected(Company::Host("NOPE".into()));
    assert_eq!(entry, json!({"type": "joinQuickGameLobby", "lobbyId": "NOPE"}));
    bench.hear(&json!({"type": "error", "code": "GAME_NOT_FOUND", "message": "No such lobby"}));
    bench.sent(&[]);
    assert_eq!(
        bench.events,
        [Event::Unseated(Unseated::BadInput("the server refused: No such lobby".into()))]
    );
}

#[test]
fn a_new_connection_takes_the_seat_back_or_says_that_it_is_gone() {
    for (context, is_lost) in [(json!("game"), false), (Value::Null, true)] {
        let (mut bench, _) = connected(Company::Ai(None));
        bench.hear(&json!({"type": "gameStarted"}));
        bench.seat.handle_connected(bench.now);
        assert_eq!(message(&mut bench, &[])["token"], "secret");
        bench.hear(&json!({"type": "reconnected", "playerId": "us", "token": "secret", "context": context}));
        bench.hear(&pong());
        assert!(bench.sent(&[]).is_empty());
        assert_eq!(matches!(bench.events[..], [Event::Unseated(Unseated::Lost(_))]), is_lost);
    }
}
