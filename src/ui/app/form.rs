//! Controls that edit a JSON document, such as a Study or a Layout.
//!
//! A control is named by a JSON Pointer. An empty control removes its key, which leaves the default in force.

use maud::{Markup, html};
use serde_json::{Map, Value};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlInputElement, HtmlSelectElement, HtmlTextAreaElement};

/// A value and its label. `Value::Null` stands for the default.
pub type Choice = (Value, String);

pub fn choice(value: impl Into<Value>, label: &str) -> Choice {
    (value.into(), label.to_owned())
}

/// From `value=Label|value=Label`, where an empty value is the default.
pub fn choices(list: &str) -> Vec<Choice> {
    let value = |text: &str| if text.is_empty() { Value::Null } else { text.into() };
    list.split('|')
        .filter_map(|each| each.split_once('='))
        .map(|(text, label)| (value(text), label.into()))
        .collect()
}

/// A user's text as one step of a pointer.
pub fn escape(key: &str) -> String {
    key.replace('~', "~0").replace('/', "~1")
}

/// Sets the value at `pointer`. Null removes it, and with it any object that is left empty.
pub fn set(document: &mut Value, pointer: &str, value: Value) {
    let Some(pointer) = pointer.strip_prefix('/') else { return *document = value };
    let (key, rest) = pointer.split_at(pointer.find('/').unwrap_or(pointer.len()));
    let key = key.replace("~1", "/").replace("~0", "~");
    if key == "-" && value.is_null() {
        return;
    }
    if let Value::Array(items) = document {
        match key.parse().ok().filter(|&at: &usize| at < items.len()) {
            Some(at) if rest.is_empty() && value.is_null() => drop(items.remove(at)),
            Some(at) => set(&mut items[at], rest, value),
            None => items.push(value),
        }
        return;
    }
    if key == "-" && rest.is_empty() && document.is_null() {
        return *document = Value::Array(vec![value]);
    }
    if !document.is_object() {
        *document = Map::new().into();
    }
    let removing = value.is_null();
    let child = &mut document[&key];
    set(child, rest, value);
    let empty =
        child.is_null() || child.as_object().is_some_and(Map::is_empty) || *child == Value::Array(Vec::new());
    if let (true, Value::Object(fields)) = (removing && empty, document) {
        fields.remove(&key);
    }
}

pub fn strings(list: &Value) -> Vec<&str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str).collect()
}

/// The value of a control that a [`Form`] made, or why it has none.
pub fn read(control: &Element) -> Result<Value, String> {
    let json = |text: &str| serde_json::from_str(text).map_err(|error| format!("This is not JSON: {error}."));
    if let Some(select) = control.dyn_ref::<HtmlSelectElement>() {
        return json(&select.value());
    }
    if let Some(area) = control.dyn_ref::<HtmlTextAreaElement>() {
        return json(&area.value());
    }
    let input: &HtmlInputElement = control.unchecked_ref();
    let text = input.value();
    match control.get_attribute("data-kind").unwrap_or_default().as_str() {
        "flag" => json(
            &control.get_attribute(if input.checked() { "value" } else { "data-off" }).unwrap_or_default(),
        ),
        "member" => {
            let group = control.closest("fieldset").ok().flatten();
            let ticked = group.and_then(|group| group.query_selector_all(":checked").ok());
            let ticked = ticked.iter().flat_map(|list| (0..list.length()).filter_map(|at| list.get(at)));
            let values: Vec<_> =
                ticked.map(|node| node.unchecked_into::<HtmlInputElement>().value()).collect();
            Ok(if values.is_empty() { Value::Null } else { values.into() })
        }
        _ if !input.check_validity() => Err(input.validation_message().unwrap_or_default()),
        _ if text.trim().is_empty() => Ok(Value::Null),
        "number" => {
            let number = input.value_as_number();
            Ok(if number.fract() == 0.0 && number.abs() < 9e15 {
                (number as i64).into()
            } else {
                number.into()
            })
        }
        "numbers" => {
            json(&format!("[{text}]")).map_err(|_| "Write numbers with commas between them.".to_owned())
        }
        _ => Ok(text.trim().into()),
    }
}

/// Makes the controls for one part of a document.
#[derive(Clone)]
pub struct Form<'a> {
    pointer: String,
    pub value: &'a Value,
}

/// A control with its label above and any help below. The help is no part of the control's name.
pub fn field(id: &str, label: &str, help: &str, control: Markup) -> Markup {
    html! {
        div.field {
            label for=(id) { (label) }
            (control)
            @if !help.is_empty() { small id={ (id) "-help" } { (help) } }
        }
    }
}

/// How a typed value is entered.
#[derive(Clone, Copy)]
pub enum Entry {
    Text,
    Time,
    Whole(f64, f64),
    Number(f64, f64),
    Numbers,
}

impl<'a> Form<'a> {
    pub fn new(pointer: &str, value: &'a Value) -> Self {
        Self { pointer: pointer.to_owned(), value }
    }

    pub fn at(&self, path: &str) -> Self {
        let path = format!("/{path}");
        Self {
            value: self.value.pointer(&path).unwrap_or(&Value::Null),
            pointer: self.pointer.clone() + &path,
        }
    }

    pub fn pointer(&self) -> &str {
        &self.pointer
    }

    fn id(&self) -> String {
        js_sys::encode_uri_component(&self.pointer).into()
    }

    fn help_id(&self, help: &str) -> Option<String> {
        (!help.is_empty()).then(|| self.id() + "-help")
    }

    pub fn select(&self, label: &str, help: &str, choices: &[Choice]) -> Markup {
        // A value from a link or a recipe is shown even if the form would not have offered it.
        let unlisted = !self.value.is_null() && !choices.iter().any(|(value, _)| value == self.value);
        let control = html! {
            select id=(self.id()) name=(self.pointer) aria-describedby=[self.help_id(help)] {
                @for (value, label) in choices {
                    option value=(value) selected[value == self.value] { (label) }
                }
                @if unlisted { option value=(self.value) selected { (text(self.value)) } }
            }
        };
        field(&self.id(), label, help, control)
    }

    /// `default` is shown while nothing is entered.
    pub fn input(&self, label: &str, help: &str, entry: Entry, default: &str) -> Markup {
        let (input, kind, range, step) = match entry {
            Entry::Text => ("text", "text", None, None),
            Entry::Time => ("datetime-local", "text", None, None),
            Entry::Whole(min, max) => ("number", "number", Some((min, max)), Some("1")),
            Entry::Number(min, max) => ("number", "number", Some((min, max)), Some("any")),
            Entry::Numbers => ("text", "numbers", None, None),
        };
        let mut shown = text(self.value);
        if matches!(entry, Entry::Time) && shown.len() == "2024-03-01".len() {
            shown += "T00:00";
        }
        let control = html! {
            input id=(self.id()) name=(self.pointer) type=(input) data-kind=(kind) value=(shown) placeholder=(default)
                min=[range.map(|range| range.0)] max=[range.map(|range| range.1)] step=[step]
                aria-describedby=[self.help_id(help)] autocomplete="off";
        };
        field(&self.id(), label, help, control)
    }

    /// A tick box that is on or off by `default`.
    pub fn flag(&self, label: &str, help: &str, default: bool) -> Markup {
        let (on, off) = if default { ("null", "false") } else { ("true", "null") };
        html! {
            div.field.tick {
                label {
                    input type="checkbox" name=(self.pointer) data-kind="flag" value=(on) data-off=(off)
                        checked[self.value.as_bool().unwrap_or(default)] aria-describedby=[self.help_id(help)];
                    (label)
                }
                @if !help.is_empty() { small id=[self.help_id(help)] { (help) } }
            }
        }
    }

    /// Tick boxes for a list of names.
    pub fn members(&self, legend: &str, help: &str, choices: &[Choice]) -> Markup {
        let chosen = strings(self.value);
        html! {
            fieldset.members id=(self.id()) {
                legend { (legend) }
                @if !help.is_empty() { small { (help) } }
                div {
                    @for (value, label) in choices {
                        @let value = value.as_str().unwrap_or_default();
                        label {
                            input type="checkbox" name=(self.pointer) data-kind="member" value=(value)
                                checked[chosen.contains(&value)];
                            (label)
                        }
                    }
                }
            }
        }
    }

    /// The whole part as text, for whatever has no control of its own.
    pub fn source(&self, label: &str, help: &str) -> Markup {
        let control = html! {
            textarea.code id=(self.id()) name=(self.pointer) rows="10" spellcheck="false"
                aria-describedby=[self.help_id(help)] {
                @if self.value.is_null() { "{}" } @else { (format!("{:#}", self.value)) }
            }
        };
        field(&self.id(), label, help, control)
    }

    /// A button that sets this part. At the path `-` of a list, it appends.
    pub fn button(&self, label: &str, value: &Value) -> Markup {
        html! { button type="button" data-action="set" name=(self.pointer) value=(value) { (label) } }
    }

    /// One of many such buttons, which a screen reader tells apart by `subject`.
    pub fn named_button(&self, label: &str, subject: &str, value: &Value) -> Markup {
        html! {
            button type="button" data-action="set" name=(self.pointer) value=(value) aria-label={
                (label) " " (subject)
            } {
                (label)
            }
        }
    }
}

/// A value as it is typed.
pub fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(text).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}
