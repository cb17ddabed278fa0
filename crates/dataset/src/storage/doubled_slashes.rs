//! Keys such as `feed//20240105.nc.tar.gz`. S3 allows them, but `object_store` fails any listing that holds one.
//!
//! So in each listing, before the library reads it, an empty part of a key is filled with a stand-in.

use std::sync::LazyLock;

use object_store::ClientOptions;
use object_store::client::{
    HttpClient, HttpConnector, HttpError, HttpRequest, HttpResponse, HttpService, ReqwestConnector,
};
use object_store::path::{Path, PathPart};
use regex::{Captures, Regex};

/// From Unicode's private area, so that no real key has it as a whole part.
const STAND_IN: &str = "\u{e000}";

static LISTED_KEY: LazyLock<Regex> = LazyLock::new(|| Regex::new("<(?:Key|Prefix)>[^<]*//[^<]*").expect("it is valid"));

/// The path of a key as it is written, or as a listing gave it.
pub fn exact_path(key: &str) -> Result<Path, object_store::path::Error> {
    let key = Path::parse(filled(key.trim_matches('/')))?;
    Ok(key
        .parts()
        .fold(Path::ROOT, |path, part| path.join(if part.as_ref() == STAND_IN { PathPart::from("") } else { part })))
}

fn filled(key: &str) -> String {
    // Twice, since the two pairs in `///` overlap.
    let pair = format!("/{STAND_IN}/");
    key.replace("//", &pair).replace("//", &pair)
}

#[derive(Debug)]
pub struct Connector;

impl HttpConnector for Connector {
    fn connect(&self, options: &ClientOptions) -> object_store::Result<HttpClient> {
        Ok(HttpClient::new(Filling(ReqwestConnector::default().connect(options)?)))
    }
}

#[derive(Debug)]
struct Filling(HttpClient);

#[async_trait::async_trait]
impl HttpService for Filling {
    async fn call(&self, request: HttpRequest) -> Result<HttpResponse, HttpError> {
        if !request.uri().query().is_some_and(|query| query.contains("list-type=2")) {
            return self.0.execute(request).await;
        }
        let (head, body) = self.0.execute(request).await?.into_parts();
        let body = body.bytes().await?;
        let listing =
            LISTED_KEY.replace_all(&String::from_utf8_lossy(&body), |key: &Captures| filled(&key[0])).into_owned();
        Ok(HttpResponse::from_parts(head, listing.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_keeps_its_empty_parts_and_its_odd_characters() {
        for key in ["", "a", "a//b", "a///b//c d%20#.txt"] {
            assert_eq!(exact_path(key).unwrap().as_ref(), key);
            assert_eq!(exact_path(&filled(key)).unwrap().as_ref(), key);
        }
    }
}
