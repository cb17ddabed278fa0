//! Facts from inline XBRL, instances and schedules, through the whole extraction.

use edgarmill_extract::rows::{Fact, Filing, Origin, Status};
use edgarmill_extract::xbrl::transforms::Transform;

use crate::common::{corpus, rows_of, submission};

const RESOURCES: &str = r#"
<xbrli:context id="year"><xbrli:entity><xbrli:identifier scheme="cik">9900099</xbrli:identifier></xbrli:entity>
  <xbrli:period><xbrli:startDate>2023-01-01</xbrli:startDate><xbrli:endDate>2023-12-31</xbrli:endDate></xbrli:period>
</xbrli:context>
<xbrli:context id="again"><xbrli:period><xbrli:startDate>2023-01-01</xbrli:startDate>
  <xbrli:endDate>2024-01-01T00:00:00</xbrli:endDate></xbrli:period></xbrli:context>
<xbrli:context id="part"><xbrli:entity><xbrli:segment>
  <xbrldi:typedMember dimension="gaap:LoanAxis"><gaap:Id>A &amp; B</gaap:Id></xbrldi:typedMember>
  <xbrldi:explicitMember dimension="gaap:AreaAxis"> tw:NorthMember </xbrldi:explicitMember>
  </xbrli:segment></xbrli:entity><xbrli:period><xbrli:instant>2023-12-31</xbrli:instant></xbrli:period></xbrli:context>
<xbrli:unit id="usd"><xbrli:measure>iso4217:USD</xbrli:measure></xbrli:unit>
<xbrli:unit id="each"><xbrli:divide><xbrli:unitNumerator><xbrli:measure>iso4217:USD</xbrli:measure></xbrli:unitNumerator>
  <xbrli:unitDenominator><xbrli:measure>xbrli:shares</xbrli:measure></xbrli:unitDenominator></xbrli:divide></xbrli:unit>"#;

const NAMESPACES: &str = r#"xmlns:xbrli="http://www.xbrl.org/2003/instance" xmlns:gaap="http://fasb.org/us-gaap/2023""#;

fn page(resources: &str, body: &str) -> String {
    format!(
        r#"<html xmlns:ix="http://www.xbrl.org/2013/inlineXBRL" {NAMESPACES}
        xmlns:t="http://www.xbrl.org/inlineXBRL/transformation/2020-02-12"><body><div style="display:none">
        <ix:header><ix:resources>{resources}</ix:resources></ix:header></div>{body}</body></html>"#
    )
}

fn filed(documents: &[(&str, &str)]) -> String {
    submission("0009900099-24-000001", "10-K", "20240301", documents)
}

fn inline(body: &str) -> Filing {
    rows_of(filed(&[("10-K", &page(RESOURCES, body))]))
}

fn number(name: &str, attributes: &str, text: &str) -> String {
    format!(r#"<ix:nonFraction name="{name}" contextRef="year" unitRef="usd" {attributes}>{text}</ix:nonFraction>"#)
}

fn words(name: &str, attributes: &str, text: &str) -> String {
    format!(r#"<ix:nonNumeric name="{name}" contextRef="year" {attributes}>{text}</ix:nonNumeric>"#)
}

fn texts(filing: &Filing) -> Vec<&str> {
    filing.facts.iter().map(|fact| fact.text.as_deref().unwrap_or("nil")).collect()
}

fn codes(filing: &Filing) -> Vec<&str> {
    let problems = filing.problems.iter().filter(|problem| problem.stage.as_str() == "xbrl");
    problems.map(|problem| problem.code.as_str()).collect()
}

fn named<'a>(filing: &'a Filing, concept: &str) -> Vec<&'a Fact> {
    filing.facts.iter().filter(|fact| &*fact.concept == concept).collect()
}

fn period(fact: &Fact) -> String {
    [fact.period_start, fact.period_end].map(|date| date.map(|date| date.to_string()).unwrap_or_default()).join("/")
}

#[test]
fn only_the_sign_attribute_negates() {
    let filing = inline(&format!(
        "<p>({}) {} {} {}</p>",
        number("gaap:Costs", r#"scale="6" decimals="-5" format="t:num-dot-decimal""#, "1,234.5"),
        number("tw:Loss", r#"sign="-" scale="-2""#, "7"),
        number("tw:Dash", r#"sign="-" format="t:fixed-zero""#, "&#8212;"),
        number("tw:Nil", r#"xsi:nil="true""#, ""),
    ));
    assert_eq!(texts(&filing), ["1234500000", "-0.07", "0", "nil"]);
    let costs = &filing.facts[0];
    assert_eq!((&*costs.concept, costs.value, costs.decimals), ("us-gaap:Costs", Some(1.2345e9), Some(-5)));
    assert_eq!(period(costs), "2023-01-01/2023-12-31");
}

#[test]
fn nested_hidden_and_continued_facts_are_whole() {
    let inner = number("tw:Inner", "", "4<b>2</b>");
    let filing = inline(&format!(
        r#"<div style="display:none"><ix:hidden>{}</ix:hidden></div>
        <ix:continuation id="last"><p>Third.</p></ix:continuation>{}{}
        <ix:continuation id="next" continuedAt="last"><p>Second.</p></ix:continuation>
        <ix:continuation id="rest"> 31, <ix:exclude>page 9</ix:exclude>2023</ix:continuation>"#,
        words("tw:Hidden", "", "Out of <i>sight</i>"),
        words(
            "tw:Note",
            r#"escape="true" continuedAt="next""#,
            &format!("<p>Is {inner}<ix:exclude>!</ix:exclude>.</p>")
        ),
        words("tw:Date", r#"format="t:date-monthname-day-year-en" continuedAt="rest""#, "December"),
    ));
    assert_eq!(texts(&filing), ["Out of sight", "Is 42.\nSecond.\nThird.", "42", "2023-12-31"]);
    assert_eq!(codes(&filing), [""; 0]);
}

#[test]
fn a_fault_costs_only_its_own_fact() {
    let filing = inline(
        &[
            number("tw:A", r#"format="t:num-dot-decimal""#, "many"),
            number("tw:B", r#"format="t:no-such-format""#, "1"),
            number("tw:C", r#"scale="9999""#, "2"),
            number("tw:D", "", "3").replace("year", "never"),
            words("tw:E", r#"continuedAt="a""#, "x"),
            r#"<ix:continuation id="a" continuedAt="a">y</ix:continuation>"#.into(),
            number("tw:F", "", "4"),
        ]
        .concat(),
    );
    assert_eq!(texts(&filing), ["many", "1", "2", "xy", "4"]);
    assert_eq!(filing.facts.iter().filter_map(|fact| fact.value).collect::<Vec<_>>(), [4.0]);
    assert_eq!(
        codes(&filing),
        ["failed_transform", "unknown_transform", "bad_number", "missing_context", "continuation_cycle"]
    );
    assert_eq!(filing.about.status, Status::Partial);
}

#[test]
fn documents_share_contexts_and_prefer_their_own() {
    let own = RESOURCES.replace("2023-", "2019-");
    let pages = [page(RESOURCES, ""), page("", &number("tw:A", "", "1")), page(&own, &number("tw:A", "", "2"))];
    let filing = rows_of(filed(&[("10-K", &pages[0]), ("EX-13", &pages[1]), ("EX-FILING FEES", &pages[2])]));
    assert_eq!(filing.facts.iter().map(period).collect::<Vec<_>>(), ["2023-01-01/2023-12-31", "2019-01-01/2019-12-31"]);
}

#[test]
fn duplicates_collapse_unless_they_disagree() {
    let filing = inline(
        &[
            number("tw:Agrees", r#"decimals="-2""#, "1300"),
            number("tw:Agrees", r#"decimals="0""#, "1250").replace("year", "again"),
            number("tw:Agrees", r#"xsi:nil="true""#, ""),
            number("tw:Apart", r#"decimals="-2""#, "1300"),
            number("tw:Apart", r#"decimals="0""#, "1249"),
            number("tw:Apart", r#"decimals="0""#, "1249"),
            number("tw:Touches", r#"decimals="0""#, "5"),
            number("tw:Touches", r#"decimals="0""#, "6"),
        ]
        .concat(),
    );
    assert_eq!(texts(&filing), ["1250", "1300", "1249", "5", "6"]);
    assert_eq!(
        filing.facts.iter().map(|fact| fact.is_inconsistent).collect::<Vec<_>>(),
        [false, true, true, true, true]
    );
    assert!(filing.facts.iter().map(|fact| fact.fact_id).eq(0..5));
}

#[test]
fn a_footnote_outlives_its_duplicate() {
    let resources = format!(r#"{RESOURCES}<ix:relationship fromRefs="b" toRefs="n a"/>"#);
    let body = [number("tw:A", r#"id="a""#, "1"), number("tw:A", r#"id="b""#, "1")].concat();
    let filing =
        rows_of(filed(&[("10-K", &page(&resources, &(body + r#"<ix:footnote id="n">Restated.</ix:footnote>"#)))]));
    assert_eq!(filing.facts.iter().map(|fact| fact.footnotes.join("|")).collect::<Vec<_>>(), ["Restated."]);
}

#[test]
fn shared_continuations_cannot_multiply_text_without_bound() {
    let facts: String = (0..500).map(|at| words(&format!("tw:N{at}"), r#"continuedAt="big""#, "x")).collect();
    let filing = inline(&format!(r#"{facts}<ix:continuation id="big">{}</ix:continuation>"#, "word ".repeat(20_000)));
    assert_eq!((filing.facts.len(), codes(&filing)), (500, vec!["text_limit"]));
    assert!(texts(&filing).concat().len() < 3_000_000);
}

#[test]
fn a_huge_dimension_is_not_repeated_without_bound() {
    let resources = RESOURCES.replace("A &amp; B", &"x".repeat(100_000));
    let facts: String = (0..500).map(|at| number(&format!("tw:N{at}"), "", "1").replace("year", "part")).collect();
    let filing = rows_of(filed(&[("10-K", &page(&resources, &(facts + &number("tw:Last", "", "7"))))]));
    assert_eq!((codes(&filing), texts(&filing).last()), (vec!["text_limit"], Some(&"7")));
    assert!(filing.facts.len() < 50);
}

#[test]
fn the_cover_names_each_ticker_once() {
    let symbols = ["tww", "None", "TWW, TWW.A"].map(|symbol| words("dei:TradingSymbol", "", symbol));
    assert_eq!(inline(&symbols.concat()).about.tickers, ["TWW", "TWW.A"]);
}

fn instance(facts: &str) -> String {
    format!("<?xml version=\"1.0\"?>\n<xbrli:xbrl {NAMESPACES}>{facts}{RESOURCES}</xbrli:xbrl>")
}

#[test]
fn an_instance_gives_dimensions_footnotes_and_readable_text() {
    let price = r#"<gaap:Price id="p" contextRef="part" unitRef="each" decimals="INF">-0.50</gaap:Price>"#;
    let mut bytes = filed(&[(
        "EX-101.INS",
        &instance(&format!(
            r##"<tw:Note contextRef="year">&lt;p&gt;R&amp;amp;D&lt;/p&gt;<![CDATA[<p>rose</p>]]></tw:Note>
        <Cafe xmlns="http://fasb.org/us-gaap/2023" contextRef="year">caf^ &lt; bar</Cafe>{price}
        <link:footnoteLink><link:loc xlink:href="#p" xlink:label="f"/><link:footnoteArc xlink:from="f" xlink:to="n"/>
        <link:footnote xlink:label="n">See <b>note</b> 2.</link:footnote></link:footnoteLink>"##
        )),
    )])
    .into_bytes();
    bytes.iter_mut().filter(|byte| **byte == b'^').for_each(|byte| *byte = 0xe9);
    let filing = rows_of(bytes.clone());
    assert_eq!(texts(&filing), ["R&D\nrose", "café < bar", "-0.5"]);
    assert_eq!(&*filing.facts[1].concept, "us-gaap:Cafe");
    let fact = &filing.facts[2];
    assert_eq!(fact.dimensions.key(), "us-gaap:AreaAxis=tw:NorthMember;us-gaap:LoanAxis=A & B");
    assert_eq!(
        (fact.unit.as_deref(), fact.origin, period(fact)),
        (Some("USD/shares"), Origin::Instance, "/2023-12-31".into())
    );
    assert_eq!(fact.footnotes, ["See note 2."]);
    assert_eq!(&bytes[fact.span.range()], price.as_bytes());
}

#[test]
fn a_broken_instance_keeps_the_facts_before_the_break() {
    let facts = r#"<tw:A contextRef="year" unitRef="usd">1</tw:A><tw:B contextRef="year" unitRef="usd">12"#;
    let filing = rows_of(filed(&[("EX-101.INS", &instance("").replace("</xbrli:xbrl>", facts))]));
    assert_eq!((texts(&filing), codes(&filing)), (vec!["1"], vec!["malformed_xml"]));
}

const SCHEDULE: &str = "<TABLE> <S> <C>\n<ARTICLE> 5\n<MULTIPLIER> 1,000\n<S> <C> <C>\n<PERIOD-TYPE> YEAR 9-MOS\n\
    <PERIOD-END> DEC-31-1997 SEP-30-1997\n<TOTAL-ASSETS> $1,200 1,100\n<NET-INCOME> (30)<F1> 12\n\
    <EPS-PRIMARY> (.25) .10\n<FN>\n<F1>After a\nwrite-down.\n</FN>\n</TABLE>";

#[test]
fn a_schedule_scales_money_and_spares_amounts_per_share() {
    let filing = rows_of(filed(&[("EX-27", SCHEDULE)]));
    let values =
        |concept| named(&filing, concept).iter().map(|fact| (fact.value.unwrap(), period(fact))).collect::<Vec<_>>();
    assert_eq!(values("ex27:TOTAL-ASSETS"), [(1.2e6, "/1997-12-31".into()), (1.1e6, "/1997-09-30".into())]);
    assert_eq!(
        values("ex27:NET-INCOME"),
        [(-3e4, "1997-01-01/1997-12-31".into()), (1.2e4, "1997-01-01/1997-09-30".into())]
    );
    assert_eq!(values("ex27:EPS-PRIMARY")[0].0, -0.25);
    assert_eq!(named(&filing, "ex27:NET-INCOME")[0].footnotes, ["After a write-down."]);
}

#[test]
fn a_schedule_records_restatement_and_a_missing_multiplier() {
    let filing = rows_of(filed(&[("EX-27.1", &SCHEDULE.replace("<MULTIPLIER> 1,000", "<RESTATED>"))]));
    let assets = named(&filing, "ex27:TOTAL-ASSETS")[0];
    assert_eq!((assets.value, assets.dimensions.key()), (Some(1200.0), "ex27:RESTATED=true"));
    assert_eq!(named(&filing, "ex27:MULTIPLIER")[0].text, None);
}

#[test]
#[ignore = "needs the corpus"]
fn every_conformance_case_of_the_transforms_passes() {
    let cases = std::fs::read_to_string(corpus().join("labels/transforms.tsv")).unwrap();
    let fails = |case: &&str| {
        let [namespace, name, input, expected, valid] = case.split('\t').collect::<Vec<_>>()[..] else { return true };
        let transform = Transform::find(Some(namespace), name);
        transform.is_none_or(|transform| transform.apply(input).as_deref() != (valid == "true").then_some(expected))
    };
    assert_eq!(cases.lines().skip(1).filter(fails).collect::<Vec<_>>(), [""; 0]);
    assert_eq!(cases.lines().count(), 1 + 1543);
}

#[test]
fn a_symbol_font_changes_no_facts_text() {
    let boxes = "Yes <span style='font-family:Wingdings'>þ<ix:exclude>x</ix:exclude> o</span> No";
    let filing = inline(&(words("gaap:Block", "escape='true'", boxes) + &words("gaap:Plain", "", boxes)));
    assert_eq!(texts(&filing), ["Yes þ o No"; 2]);
    assert!(filing.sections.iter().flat_map(|node| &node.text).any(|text| text.starts_with("Yes ☑☒ ☐ No")));
}
