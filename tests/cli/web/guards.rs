//! Who is answered, and what other people's text can do.

use std::collections::BTreeSet;

use serde_json::json;

use super::server::{Server, encoded};
use crate::sandbox::{Sandbox, transcript};

#[test]
fn it_listens_on_loopback_with_a_new_token_each_time() {
    let sandbox = Sandbox::new();
    let (one, two) = (Server::start(&sandbox), Server::start(&sandbox));
    assert!(one.host.starts_with("127.0.0.1:"));
    assert_eq!(one.root.len(), 34);
    assert_ne!(one.root, two.root);
    let port = one.host.split_once(':').unwrap().1;
    sandbox.fails(&["serve", "--port", port]).says("it is in use");
    Sandbox::empty().fails(&["serve"]).says("there is no ledger");
}

#[test]
fn without_the_token_nothing_is_read_or_written() {
    let sandbox = Sandbox::new();
    let ids = sandbox.rules("s", &["Keep the plan private."]);
    let (server, head) = (Server::start(&sandbox), sandbox.git(&["rev-parse", "HEAD"]));
    let headers = [("Host", &*server.host), ("Origin", &format!("http://{}", server.host))];
    let form = encoded(&[("id", &ids[0]), ("to", "retracted")]);
    let (cut, wrong) = (format!("{}/", &server.root[..32]), format!("/{}/", "0".repeat(32)));
    for root in ["/", "//", &cut, &wrong, &format!("/x{}", server.root)] {
        for page in ["", "rules", "sql.csv?q=SELECT+body+FROM+items", "page.js"] {
            let reply = server.send("GET", &format!("{root}{page}"), &headers, "").expect(403);
            assert!(!(reply.head + &reply.body).contains(&server.root[1..33]));
        }
        server.send("POST", &format!("{root}weigh"), &headers, &form).expect(403);
    }
    assert_eq!(sandbox.git(&["rev-parse", "HEAD"]), head);
}

#[test]
fn another_host_or_origin_is_refused_even_with_the_token() {
    let sandbox = Sandbox::new();
    let ids = sandbox.rules("s", &["Use tabs."]);
    let (server, head) = (Server::start(&sandbox), sandbox.git(&["rev-parse", "HEAD"]));
    let (host, port) = (&*server.host, server.host.split_once(':').unwrap().1);
    let (rules, weigh) = (format!("{}rules", server.root), format!("{}weigh", server.root));
    let form = encoded(&[("id", &ids[0]), ("to", "retracted")]);

    for name in
        [format!("other.test:{port}"), format!("localhost.other.test:{port}"), "localhost".into()]
    {
        server.send("GET", &rules, &[("Host", &name)], "").expect(403);
        let origin = format!("http://{name}");
        server.send("POST", &weigh, &[("Host", &name), ("Origin", &origin)], &form).expect(403);
    }
    server.send("GET", &rules, &[], "").expect(403);
    for origin in ["http://other.test", "null", "http://127.0.0.1:1", &format!("https://{host}")] {
        let headers = [("Host", host), ("Origin", origin)];
        server.send("POST", &weigh, &headers, &form).expect(403);
        server.send("GET", &rules, &headers, "").expect(403);
    }
    server.send("POST", &weigh, &[("Host", host)], &form).expect(403);
    server.get(&format!("weigh?{form}")).expect(405);
    assert_eq!(sandbox.git(&["rev-parse", "HEAD"]), head);

    server.send("GET", &rules, &[("Host", &format!("localhost:{port}"))], "").expect(200);
    server.post("weigh", &[("id", &ids[0]), ("to", "retracted")]).expect(303);
    assert_ne!(sandbox.git(&["rev-parse", "HEAD"]), head);
}

#[test]
fn every_reply_carries_the_content_policy() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let refused = server.send("GET", "/", &[("Host", &server.host)], "");
    let others =
        ["", "page.js", "nowhere", "item?id=x", "rules?page=x"].map(|page| server.get(page));
    assert_eq!(others.each_ref().map(|reply| reply.status), [200, 200, 404, 404, 400]);
    for reply in others.iter().chain([&refused]) {
        assert!(
            reply.head.contains("content-security-policy: default-src 'none'; script-src 'self';")
        );
        assert!(reply.head.contains("x-content-type-options: nosniff"));
        assert!(!reply.head.contains("unsafe") && !reply.head.contains("access-control"));
    }
}

#[test]
fn markup_is_text_on_every_page_that_a_link_leads_to() {
    const MARKUP: &str = "\"'></textarea></title><script>planted()</script><img src=x>\u{202e}";
    let sandbox = Sandbox::new();
    let prompts = [MARKUP, &format!("Maybe {MARKUP}"), &format!("<local-command-stdout>{MARKUP}")];
    let file = sandbox.write("t.jsonl", transcript("s", "/code/<script>planted", &prompts));
    sandbox.ok(&["import", &file]);
    sandbox.ok(&["drop-noise"]);
    let ids = sandbox.column("SELECT id FROM unjudged ORDER BY turn");
    let entry = |(n, id)| {
        let rule = json!({"kind": "parameter", "body": MARKUP, "weight": "hard", "quote": MARKUP,
            "topic": MARKUP, "resolved_to": format!("key={n}{MARKUP}")});
        json!({"prompt_id": id, "items": [rule, {"kind": "question", "body": MARKUP, "weight": "hard"}]})
    };
    sandbox.load(&ids.iter().enumerate().map(entry).collect(), &[]).expect(0);
    let skill = format!("---\nname: odd\ndescription: {}\n---\n{MARKUP}\n", json!(MARKUP));
    sandbox.write("ledger/canon/odd.md", skill);
    sandbox.git(&["add", "."]);
    sandbox.git(&["commit", "-m", MARKUP]);

    let server = Server::start(&sandbox);
    let typed = encoded(&[("q", MARKUP), ("reason", MARKUP)]);
    let mut ahead =
        Vec::from(["rules", "search", "sql", "exclusions"].map(|p| format!("{p}?{typed}")));
    ahead.push(String::new());
    let (mut seen, mut shown) = (BTreeSet::new(), BTreeSet::new());
    while let Some(page) = ahead.pop() {
        if page.starts_with('#') || !seen.insert(page.clone()) {
            continue;
        }
        let reply = server.page(page.trim_start_matches("./"));
        for planted in ["<script>", "<img src=x", "\u{202e}"] {
            assert!(!reply.body.contains(planted), "{planted} is on {page}");
        }
        if reply.body.contains("&#60;script&#62;planted()") {
            shown.insert(page.split('?').next().unwrap().to_owned());
        }
        ahead.extend(reply.all(r#"<a [^>]*href="([^"]*)""#));
    }
    let everywhere = [
        "rules",
        "questions",
        "item",
        "exclusions",
        "triage",
        "history",
        "changes",
        "skill",
        "sql",
    ];
    assert!(everywhere.iter().all(|page| shown.contains(*page)), "shown only on {shown:?}");
}
