//! Who may connect: the bearer token, and the origins of browser pages.

use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;
use url::{Host, Origin, Url};

use super::http::{Head, header};

#[derive(Default)]
pub struct Gate {
    /// Only its hash is kept, so it cannot be printed, and its length does not show in the time to compare it.
    token: Option<[u8; 32]>,
    origins: Vec<Origin>,
}

impl Gate {
    pub fn new(token: Option<&str>, origins: Vec<Origin>) -> Self {
        Self { token: token.map(|token| Sha256::digest(token).into()), origins }
    }

    pub fn has_token(&self) -> bool {
        self.token.is_some()
    }

    /// A browser cannot set a WebSocket's headers, so the token may also be in the query.
    pub fn admits_token(&self, head: &Head) -> bool {
        let Some(expected) = &self.token else { return true };
        let credentials = header(head, "authorization").and_then(|value| value.split_once(' '));
        let bearer = credentials
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
            .map(|(_, token)| token.trim().into());
        let query = url::form_urlencoded::parse(head.uri().query().unwrap_or_default().as_bytes());
        let mut given = bearer
            .into_iter()
            .chain(query.filter(|(name, _)| name == "token").map(|(_, token)| token).take(1));
        given.any(|token| Sha256::digest(token.as_bytes()).as_slice().ct_eq(expected).into())
    }

    /// A program sends no `Origin`. A browser always does, and only our own pages and the listed ones may connect.
    pub fn admits_origin(&self, head: &Head) -> bool {
        let Some(origin) = header(head, "origin") else { return true };
        let Ok(page) = Url::parse(origin) else { return false };
        let asked_for = header(head, "host")
            .and_then(|host| Url::parse(&format!("{}://{host}", page.scheme())).ok());
        // Anybody can point a name of their own at this address. Their page then lacks only the token.
        let is_ours = self.has_token()
            || !matches!(page.host(), Some(Host::Domain(name)) if name != "localhost");
        self.origins.contains(&page.origin())
            || (is_ours && asked_for.is_some_and(|url| url.origin() == page.origin()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn head(uri: &str, headers: &[(&str, &str)]) -> Head {
        headers
            .iter()
            .fold(Head::builder().uri(uri), |head, &(name, value)| head.header(name, value))
            .body(())
            .unwrap()
    }

    #[test]
    fn the_token_must_be_whole_in_the_header_or_the_query() {
        let gate = Gate::new(Some("a+b"), Vec::new());
        let admits =
            |uri, authorization| gate.admits_token(&head(uri, &[("authorization", authorization)]));
        assert!(admits("/", "bearer a+b") && admits("/?x=1&token=a%2Bb", ""));
        for (uri, authorization) in
            [("/", ""), ("/", "Bearer a"), ("/", "Basic a+b"), ("/?token=", "Bearer a+bc")]
        {
            assert!(!admits(uri, authorization), "{uri} {authorization}");
        }
    }

    #[test]
    fn only_our_own_pages_and_listed_ones_are_admitted() {
        let open = Gate::new(None, vec![Url::parse("https://friend.test").unwrap().origin()]);
        let admits = |gate: &Gate, host, origin| {
            gate.admits_origin(&head("/", &[("host", host), ("origin", origin)]))
        };
        for (host, origin) in [
            ("127.0.0.1:80", "http://127.0.0.1"),
            ("localhost:9", "http://localhost:9"),
            ("[::1]:9", "http://[::1]:9"),
            ("localhost:9", "https://friend.test"),
        ] {
            assert!(admits(&open, host, origin), "{origin}");
        }
        for origin in [
            "http://localhost:10",
            "http://localhost.other.test:9",
            "http://friend.test",
            "null",
            "file://",
            "",
        ] {
            assert!(!admits(&open, "localhost:9", origin), "{origin}");
        }
        assert!(!admits(&open, "rebound.test:9", "http://rebound.test:9"));
        assert!(admits(&Gate::new(Some("t"), Vec::new()), "table.test", "https://table.test"));
    }
}
