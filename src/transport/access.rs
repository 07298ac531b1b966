//! Who may connect: the bearer token, and the origins of browser pages.

use axum::http::Request;
use axum::http::header::{AUTHORIZATION, HOST, HeaderName, ORIGIN};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;
use url::{Host, Origin, Url};

pub struct AccessRules {
    /// A hash cannot be printed by mistake, and comparing it does not reveal the token's length.
    token_hash: Option<[u8; 32]>,
    allowed_origins: Vec<Origin>,
}

impl AccessRules {
    pub fn new(token: Option<&str>, allowed_origins: Vec<Origin>) -> Self {
        Self { token_hash: token.map(|token| Sha256::digest(token).into()), allowed_origins }
    }

    pub fn has_token(&self) -> bool {
        self.token_hash.is_some()
    }

    /// A browser cannot set a WebSocket's headers, so the token may also be in the query.
    pub fn admits_token<B>(&self, request: &Request<B>) -> bool {
        let Some(expected) = &self.token_hash else { return true };
        let is_right = |token: &str| bool::from(Sha256::digest(token).as_slice().ct_eq(expected));
        let in_header =
            header(request, AUTHORIZATION).and_then(|value| value.split_once(' ')).is_some_and(
                |(scheme, token)| scheme.eq_ignore_ascii_case("bearer") && is_right(token.trim()),
            );
        let query = request.uri().query().unwrap_or_default();
        let in_query = url::form_urlencoded::parse(query.as_bytes())
            .find(|(name, _)| name == "token")
            .is_some_and(|(_, token)| is_right(&token));
        in_header || in_query
    }

    /// Only a browser sends `Origin`. Our own pages and the listed origins are admitted.
    pub fn admits_origin<B>(&self, request: &Request<B>) -> bool {
        let Some(origin) = header(request, ORIGIN) else { return true };
        let Ok(page) = Url::parse(origin) else { return false };
        let is_same_origin = header(request, HOST)
            .and_then(|host| Url::parse(&format!("{}://{host}", page.scheme())).ok())
            .is_some_and(|server| server.origin() == page.origin());
        // Anybody can point a domain at this address (DNS rebinding), which makes their page
        // same-origin. So a domain is trusted only where a token keeps such a page out.
        let is_domain = matches!(page.host(), Some(Host::Domain(name)) if name != "localhost");
        self.allowed_origins.contains(&page.origin())
            || (is_same_origin && (self.has_token() || !is_domain))
    }
}

fn header<B>(request: &Request<B>, name: HeaderName) -> Option<&str> {
    request.headers().get(name).map(|value| value.to_str().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn head(uri: &str, headers: &[(&str, &str)]) -> Request<()> {
        headers
            .iter()
            .fold(Request::builder().uri(uri), |head, &(name, value)| head.header(name, value))
            .body(())
            .unwrap()
    }

    #[test]
    fn the_token_must_be_whole_in_the_header_or_the_query() {
        let rules = AccessRules::new(Some("a+b"), Vec::new());
        let admits = |uri, authorization| {
            rules.admits_token(&head(uri, &[("authorization", authorization)]))
        };
        assert!(admits("/", "bearer a+b") && admits("/?x=1&token=a%2Bb", ""));
        for (uri, authorization) in
            [("/", ""), ("/", "Bearer a"), ("/", "Basic a+b"), ("/?token=", "Bearer a+bc")]
        {
            assert!(!admits(uri, authorization), "{uri} {authorization}");
        }
    }

    #[test]
    fn only_our_own_pages_and_listed_ones_are_admitted() {
        let open =
            AccessRules::new(None, vec![Url::parse("https://friend.test").unwrap().origin()]);
        let admits = |rules: &AccessRules, host, origin| {
            rules.admits_origin(&head("/", &[("host", host), ("origin", origin)]))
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
        assert!(admits(
            &AccessRules::new(Some("t"), Vec::new()),
            "table.test",
            "https://table.test"
        ));
    }
}
