//! A client of the daemon, over a WebSocket.

use anyhow::{Context, Result};
use futures_util::future::try_join_all;
use futures_util::{SinkExt, StreamExt};
use serde_json::Value;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

use crate::requests::Recorded;

pub struct Peer(WebSocketStream<TcpStream>);

impl Peer {
    pub async fn connect(address: &str) -> Result<Self> {
        let stream = TcpStream::connect(address).await?;
        stream.set_nodelay(true)?;
        let config = WebSocketConfig::default().read_buffer_size(4096);
        let (socket, _) =
            client_async_with_config(format!("ws://{address}"), stream, Some(config)).await?;
        Ok(Self(socket))
    }

    pub async fn connect_many(address: &str, count: usize) -> Result<Vec<Self>> {
        try_join_all((0..count).map(|_| Self::connect(address))).await
    }

    pub async fn ask(&mut self, request: String) -> Result<Value> {
        self.0.send(Message::text(request)).await?;
        let answer = self.0.next().await.context("the answer is lost")??;
        Ok(serde_json::from_slice(&answer.into_data())?)
    }

    /// Sends one request again and again, until the connection ends.
    pub async fn flood(self, request: &str, reads_answers: bool) {
        let (mut output, input) = self.0.split();
        let message = Message::text(request);
        let read = async {
            if reads_answers {
                input.for_each(|_| async {}).await;
            }
        };
        let write = async { while output.send(message.clone()).await.is_ok() {} };
        tokio::join!(read, write);
    }
}

/// Every peer asks at once, `each` times. Gives how many answers were not the recorded one.
pub async fn ask_all(
    peers: &mut [Peer],
    requests: &[Recorded],
    first_id: usize,
    each: usize,
) -> Result<usize> {
    let asking = peers.iter_mut().enumerate().map(|(number, peer)| async move {
        let mut wrong = 0;
        for id in (first_id + number * each..).take(each) {
            let request = &requests[id % requests.len()];
            let answer = peer.ask(request.numbered(id)).await?;
            wrong += usize::from(!request.is_answered_by(&answer, id));
        }
        anyhow::Ok(wrong)
    });
    Ok(try_join_all(asking).await?.into_iter().sum())
}
