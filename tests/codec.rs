//! Our MessagePack against rmp-serde's, and our JSON against serde_json's.

use hazecast::data::Time;
use hazecast::jobs::{decode, encode, encode_into, from_json, to_json};
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Shape {
    Dot,
    Ring(f32),
    Pair(i64, char),
    Box { wide: bool, high: Option<u64> },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Sample {
    when: Time,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    #[serde(with = "hazecast::math::packed::or_list")]
    block: Vec<f32>,
    shapes: Vec<Shape>,
    names: BTreeMap<String, (f64, u8)>,
}

fn sample(size: usize) -> Sample {
    let shapes = |at: usize| {
        let high = (at > 0).then(|| 1 << (at % 64));
        [Shape::Dot, Shape::Ring(0.1), Shape::Pair(-1 << (at % 64), 'µ'), Shape::Box { wide: true, high }]
    };
    Sample {
        when: Time(1_700_000_040),
        note: (size % 2 == 1).then(|| "é".repeat(size)),
        block: (0..size).map(|at| at as f32 / 3.0).collect(),
        shapes: (0..size).flat_map(shapes).collect(),
        names: (0..size).map(|at| (at.to_string(), (1e-7 * at as f64, at as u8))).collect(),
    }
}

#[test]
fn the_bytes_and_the_text_are_those_of_the_libraries() {
    for size in [0, 1, 4, 15, 16, 129, 17_001] {
        let value = sample(size);
        let (bytes, mut pieces) = (encode(&value), Vec::new());
        encode_into(&value, &mut |piece| pieces.extend_from_slice(piece));
        assert!(bytes == rmp_serde::to_vec_named(&value).unwrap() && bytes == pieces, "{size}");
        assert!(to_json(&value) == serde_json::to_string(&value).unwrap(), "{size}");
        assert!(decode::<Sample>(&bytes).unwrap() == value, "{size}");
    }
}

#[derive(Debug, PartialEq, Deserialize)]
struct Three {
    a: u8,
    #[serde(default)]
    b: Vec<u8>,
    c: u8,
}

#[test]
fn stored_fields_may_come_in_any_order_with_others_among_them() {
    #[derive(Serialize)]
    struct Turned {
        a: u8,
        c: u8,
        b: [u8; 1],
    }
    let turned = encode(&(Turned { a: 1, c: 3, b: [2] }, "after"));
    assert_eq!(decode(&turned), Ok((Three { a: 1, b: vec![2], c: 3 }, "after")));
    for others in [json!({"a": 1, "aa": [{"c": 9}], "c": 3}), json!({"a": 1, "c": 3, "d": 0, "e": 0})] {
        assert_eq!(decode(&encode(&(others, "after"))), Ok((Three { a: 1, b: vec![], c: 3 }, "after")));
    }
    assert!(decode::<Three>(&encode(&json!({"a": 1, "b": []}))).is_err());
}

#[test]
fn a_refusal_of_json_says_where_and_why() {
    let good = json!({"a": 1, "c": 3});
    for (wrong, path, cause) in [
        (json!({"a": 1}), "x[1].c", "a value is missing"),
        (
            json!({"a": 1, "b": [1, "2"], "c": 3}),
            "x[1].b[1]",
            "expected a whole number from 0, not string \"2\"",
        ),
        (json!({"a": 1, "c": 3, "d": 4}), "x[1]", "unknown field `d`, expected one of `a`, `b`, `c`"),
    ] {
        let refusal = from_json::<BTreeMap<String, Vec<Three>>>(&json!({"x": [good, wrong]})).unwrap_err();
        assert_eq!(refusal, (path.to_owned(), cause.to_owned()));
    }
}
