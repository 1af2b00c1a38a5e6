//! The hosts that a text names, so that a secret is never put into a command that sends it somewhere new.

use crate::shell::Script;
use std::collections::HashSet;

const NETWORK_PROGRAMS: &str =
    "curl wget http https xh nc ncat socat ssh scp sftp rsync telnet ftp ping dig host nslookup open";
/// Options of those programs whose value is no host.
const DATA_OPTIONS: &str =
    "-H -d -X -u -o -i -p -F -A -b -w -T -l -m --header --data --data-raw --json --request --user --output";
const FILE_ENDINGS: &str = "json yaml yml toml txt log env conf cfg ini xml csv sql pem key crt js ts html lock properties gz tar py sh rb go rs java kt php swift mjs md local example";

fn listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|item| item == word)
}

/// Every word that could be a host's name, in lower case.
pub(super) fn words(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !".-_".contains(c));
    words
        .map(|word| word.trim_matches('.'))
        .filter(|word| !word.is_empty() && word.len() < 254)
        .map(str::to_ascii_lowercase)
}

/// The host in `scheme://user@host:port/path`, or in any part of that.
fn host_of(address: &str) -> &str {
    let address = address.split_once("://").map_or(address, |(_, rest)| rest);
    let authority = address.split(['/', '?', '#', ' ', '\n', '"', '\'', '`', ')']).next().unwrap_or_default();
    let host = authority.rsplit('@').next().unwrap_or_default();
    if host.starts_with('[') { host } else { host.split(':').next().unwrap_or_default() }
}

/// A host that `text` names and the user never did.
pub(super) fn unknown(text: &str, is_known: impl Fn(&str) -> bool) -> Option<String> {
    let mut hosts: HashSet<String> = text.match_indices("://").map(|(at, _)| host_of(&text[at..]).to_owned()).collect();
    hosts.extend(words(text).filter(|word| {
        let ending = word.rsplit_once('.').map(|(_, ending)| ending);
        let is_domain = ending.is_some_and(|ending| {
            ending.len() > 1 && ending.chars().all(|c| c.is_ascii_alphabetic()) && !listed(FILE_ENDINGS, ending)
        });
        is_domain && !text.contains(&format!("config {word}")) || word.parse::<std::net::Ipv4Addr>().is_ok()
    }));
    let after = |marker: &'static str| text.split(marker).skip(1).map(|rest| host_of(rest).to_owned());
    hosts.extend(["/dev/tcp/", "/dev/udp/", "host=", "HOST=", "__@"].into_iter().flat_map(after));
    for command in &Script::parse(text).commands {
        let is_network = listed(NETWORK_PROGRAMS, &command.program);
        let mut previous = "";
        for word in &command.arguments {
            let named =
                word.text.strip_prefix("--host=").or(word.text.strip_prefix("-h").filter(|rest| rest.len() > 2));
            let is_address =
                is_network && !word.is_option() && !listed(DATA_OPTIONS, previous) && word.text.parse::<u16>().is_err();
            if is_address || listed("-h --host", previous) || named.is_some() {
                hosts.insert(host_of(named.unwrap_or(&word.text)).to_owned());
                // What follows ssh's host is a command.
                if command.program == "ssh" {
                    break;
                }
            }
            previous = &word.text;
        }
    }
    let is_harmless = |host: &str| matches!(host, "" | "." | "~" | "localhost" | "127.0.0.1") || host.starts_with('<');
    hosts.into_iter().map(|host| host.to_ascii_lowercase()).filter(|host| !is_harmless(host) && !is_known(host)).min()
}
