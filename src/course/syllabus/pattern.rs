//! A lesson names an event by some of its fields, as the trace spells them.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::course::document::did_you_mean;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[cfg_attr(target_arch = "wasm32", tsify(type = "Record<string, unknown>"))]
pub struct Pattern(Map<String, Value>);

const EVERY_EVENTS_FIELDS: &str = "kind step thread thread_id";

/// The fields of each kind. A misspelt one would match nothing, and so make a claim that an event `never` happens true.
const FIELDS: [(&str, &str); 14] = [
    (
        "compile",
        "id method osr_bci descriptor loader jdk source_file line bytes inlined_bytes operations invocations \
        synchronized has_handlers policy assumptions traps removed_objects removed_locks ir loader_id code_bytes branches \
        removed_lock_sites remarks spill_slots",
    ),
    (
        "inline",
        "compile site parent depth caller callee callee_descriptor callee_loader callee_jdk callee_source_file \
        caller_jdk bci opcode source_file line inlined reason message explanation compared callee_bytes \
        callee_synchronized callee_has_handlers callee_native count caller_count receivers other_receivers binding pragma \
        caller_descriptor caller_loader_id callee_loader_id share guard_loader_id",
    ),
    (
        "remark",
        "compile topic method bci done reason descriptor loader_id source_file line jdk site own blame own_blame \
        class class_loader_id loop_depth explanation advice array",
    ),
    ("loader", "id name parent"),
    ("class-load", "class loader loader_id jdk source_file supertypes overloads source"),
    ("not-compiled", "method osr_bci jdk reason descriptor loader_id"),
    (
        "osr",
        "method bci line source_file jdk compile monitors allocated_without_gc loaded_without_gc descriptor loader_id",
    ),
    ("deopt", "reason action mode explanation compile frames materialized relocked"),
    (
        "invalidate",
        "compile method osr_bci bytes jdk reason explanation class marked_frames descriptor loader_id \
        class_loader_id",
    ),
    ("handle-call", "linker target site_slots parameter_slots saved_sp arguments"),
    ("collection", "major bytes_before bytes_after requested cause young_before major_at"),
    ("violation", "rule message stack picture"),
    ("warning", "subject message"),
    ("truncated", "limit"),
];

/// The fields whose values are methods.
const METHODS: [&str; 3] = ["method", "caller", "callee"];

impl Pattern {
    pub fn kind(&self) -> Option<&str> {
        self.0.get("kind")?.as_str()
    }

    /// Why no event could ever match it.
    pub fn fault(&self) -> Option<String> {
        let kinds = || FIELDS.iter().filter(|(kind, _)| self.0.get("kind").is_none_or(|wanted| wanted == kind));
        if kinds().next().is_none() {
            let all = FIELDS.map(|(kind, _)| kind);
            let guess = did_you_mean(self.kind().unwrap_or_default(), all);
            let guess = if guess.is_empty() { format!("; the kinds are {}", all.join(", ")) } else { guess };
            return Some(format!("no event has the kind {}{guess}", self.0["kind"]));
        }
        let fields = || kinds().flat_map(|(_, fields)| fields.split(' ')).chain(EVERY_EVENTS_FIELDS.split(' '));
        let unknown = self.0.keys().find(|key| !fields().any(|field| field == *key))?;
        Some(format!("such an event has no field {unknown:?}{}", did_you_mean(unknown, fields())))
    }

    pub fn matches(&self, event: &Value) -> bool {
        // A pattern that names no kind may have been written before there were remarks.
        (event["kind"] != "remark" || self.kind().is_some()) && self.differences(event).next().is_none()
    }

    fn differences<'a>(&'a self, event: &'a Value) -> impl Iterator<Item = &'a String> {
        self.0.iter().filter(|(key, part)| !has(&event[key.as_str()], part)).map(|(key, _)| key)
    }

    /// What happened in place of such an event, for an author who has to find out why it did not.
    pub fn nearest(&self, events: &[Value]) -> String {
        let of_kind = events.iter().filter(|event| self.kind().is_none_or(|kind| event["kind"] == kind));
        let distance = |event: &&Value| {
            // An event about another method is further off than one that differs in anything else.
            let weights = self.differences(event).map(|key| if METHODS.contains(&key.as_str()) { 3 } else { 2 });
            weights.sum::<usize>() + usize::from(is_librarys(event))
        };
        let Some(nearest) = of_kind.min_by_key(distance) else { return "; the run has no event of that kind".into() };
        let spelt = |key: &String| format!("{key} = {}", brief(&nearest[key.as_str()], &self.0[key]));
        let found: Vec<String> = self.differences(nearest).map(spelt).collect();
        if found.is_empty() { String::new() } else { format!("; the nearest has {}", found.join(", ")) }
    }

    /// The methods that it names, at any depth.
    pub fn methods(&self) -> Vec<&str> {
        let mut found = Vec::new();
        let mut pending: Vec<(&str, &Value)> = self.0.iter().map(|(key, value)| (key.as_str(), value)).collect();
        while let Some((key, value)) = pending.pop() {
            match value {
                Value::String(name) if METHODS.contains(&key) => found.push(name.as_str()),
                Value::Array(items) => pending.extend(items.iter().map(|item| ("", item))),
                Value::Object(fields) => pending.extend(fields.iter().map(|(key, value)| (key.as_str(), value))),
                _ => {}
            }
        }
        found
    }
}

/// Whether an event happens in the class library's code.
pub fn is_librarys(event: &Value) -> bool {
    event["jdk"] == true || event["caller_jdk"] == true
}

/// Whether `value` has everything that `pattern` has. A list in a pattern matches the start of a list.
fn has(value: &Value, pattern: &Value) -> bool {
    match pattern {
        Value::Object(fields) => value.is_object() && fields.iter().all(|(key, part)| has(&value[key.as_str()], part)),
        Value::Array(items) => value.is_array() && items.iter().enumerate().all(|(at, part)| has(&value[at], part)),
        Value::Number(number) => value.as_f64() == number.as_f64(),
        _ => value == pattern,
    }
}

/// As much of `value` as `pattern` speaks of.
fn brief(value: &Value, pattern: &Value) -> Value {
    match (value, pattern) {
        (Value::Object(_), Value::Object(fields)) => {
            fields.iter().map(|(key, part)| (key.clone(), brief(&value[key.as_str()], part))).collect()
        }
        (Value::Array(items), Value::Array(parts)) if !parts.is_empty() => {
            items.iter().enumerate().map(|(at, item)| brief(item, parts.get(at).unwrap_or(&parts[0]))).collect()
        }
        _ => value.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn pattern(value: Value) -> Pattern {
        serde_json::from_value(value).unwrap()
    }

    #[test]
    fn a_list_matches_the_start_of_a_list() {
        let event = json!({ "kind": "deopt", "frames": [{ "method": "A::a", "bci": 1 }, { "method": "A::b" }] });
        assert!(pattern(json!({ "frames": [{ "method": "A::a" }] })).matches(&event));
        let inner = pattern(json!({ "frames": [{ "method": "A::b" }] }));
        assert!(!inner.matches(&event));
        assert_eq!(inner.nearest(&[event]), r#"; the nearest has frames = [{"method":"A::a"},{"method":"A::b"}]"#);
    }

    /// The page is sent events without their pictures, so a lesson cannot name those.
    #[test]
    fn the_fields_are_those_that_the_events_declare() {
        let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/events")).unwrap();
        let source: String = folder.filter_map(|it| std::fs::read_to_string(it.unwrap().path()).ok()).collect();
        let kinds = source.split_once("pub enum EventBody {").unwrap().1.split_once("\n}").unwrap().0;
        assert_eq!(kinds.matches("Event").count() + 1, FIELDS.len());
        for (kind, fields) in &FIELDS[..FIELDS.len() - 1] {
            let name: String = kind.split('-').map(|word| word[..1].to_uppercase() + &word[1..]).collect();
            let body = source.split_once(&format!("pub struct {name}Event {{")).unwrap().1.split_once("\n}").unwrap().0;
            let declared = body.lines().filter_map(|line| Some(line.strip_prefix("    pub ")?.split_once(':')?.0));
            let declared: Vec<&str> = declared.filter(|field| !["stages", "moves"].contains(field)).collect();
            assert_eq!(declared.join(" "), *fields, "{kind}");
        }
    }
}
