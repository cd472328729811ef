//! What the user asked for, and so expects to make a difference.

use indexmap::IndexMap;

use super::{Scenario, case::Case, files::builtin_names, layer::Layer, loader::RulesFile};
use crate::diagnostic::Span;

/// A rule or value that the user wrote or listed.
#[derive(Debug)]
pub struct Request {
    pub kind: RequestKind,
    pub name: String,
    /// Where each of its parts is declared.
    pub parts: Vec<Span>,
    /// For a rules file or an attribute, each axis and case that asks for it; `None` is the analysis itself.
    pub asked_by: Vec<Option<(usize, usize)>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RequestKind {
    /// A listed file that is no system.
    RulesFile {
        /// Or actions.
        has_effects: bool,
    },
    /// A definition in the analysis, which counts only where it overrides another.
    Definition,
    /// A definition in one of the user's rules files. Those serve many analyses, so it counts only where it is used.
    SharedDefinition,
    Effect,
    Action,
    /// Named as `owner.attribute`.
    Attribute,
}

impl Scenario {
    pub(crate) fn requests(&self) -> Vec<Request> {
        let axes = self.axes.iter().enumerate();
        let cases = axes.flat_map(|(axis, all)| (0..).zip(&all.cases).map(move |(case, it)| (Some((axis, case)), it)));
        // A control of values is judged as a whole, as an axis of values is.
        let set = self.knobs.iter().filter(|knob| knob.axis.values.is_none()).map(|knob| (None, knob.case()));
        let cases: Vec<_> = [(None, &self.own)].into_iter().chain(set).chain(cases).collect();
        let mut requests = IndexMap::<_, Request>::new();
        let mut add = |kind, name: &str, part: &[Span], asked_by: Option<_>| {
            let new = || Request { kind, name: name.into(), parts: Vec::new(), asked_by: Vec::new() };
            let request = requests.entry((kind, name.to_owned())).or_insert_with(new);
            if request.asked_by.is_empty() {
                request.parts.extend_from_slice(part);
            }
            request.asked_by.extend(asked_by);
        };
        // A file with the name of built-in rules is a saved copy, most of which the user did not write.
        let is_own = |file: &&RulesFile| builtin_names().all(|name| name != file.listed.text());
        let own_files = self.rules.iter().filter(is_own).map(|file| (&file.layer, RequestKind::SharedDefinition));
        for (layer, kind) in cases.iter().map(|(_, case)| (&case.layer, RequestKind::Definition)).chain(own_files) {
            let is_axis = |name: &str| self.axes.iter().any(|axis| axis.name.trim_end_matches("()") == name);
            for name in layer.definitions.iter().map(|defined| &defined.name).filter(|name| !is_axis(&name.text)) {
                add(kind, &name.text, std::slice::from_ref(&name.span), None);
            }
            for effect in layer.new_effects() {
                add(RequestKind::Effect, &effect.name.text, std::slice::from_ref(&effect.name.span), None);
            }
            for action in layer.new_actions() {
                add(RequestKind::Action, &action.name.text, std::slice::from_ref(&action.name.span), None);
            }
        }
        let liked: Vec<_> = self.descriptions().flat_map(|it| &it.like).collect();
        for &(place, Case { layer, .. }) in &cases {
            for file in layer.rules.iter().map(|&file| &self.rules[file]) {
                if let Some((kind, parts)) = self.house_rule(file) {
                    add(kind, file.listed.text(), &parts, Some(place));
                }
            }
            for described in layer.descriptions.iter().filter(|described| !described.name.text.starts_with('_')) {
                // Those who are `like` it inherit its values, so a read by anyone counts.
                let is_model = liked.iter().any(|like| like.text == described.name.text);
                let owner = if is_model { String::new() } else { format!("{}.", described.name.text) };
                for (attribute, _) in &described.values {
                    add(RequestKind::Attribute, &format!("{owner}{}", attribute.name.text), &[], Some(place));
                }
            }
        }
        requests.into_values().collect()
    }

    /// The parts of a house rule, with those of the house rules that it lists. `None` for a system, and for a file that
    /// does what no trial is watched for, such as switching an effect off or describing a combatant.
    fn house_rule(&self, file: &RulesFile) -> Option<(RequestKind, Vec<Span>)> {
        let systems = self.rules.iter().filter(|file| file.system);
        let is_basic = |base: &&_| systems.clone().any(|system| system.with_bases.contains(base));
        let layers: Vec<_> =
            file.with_bases.iter().filter(|base| !is_basic(base)).map(|&base| &self.rules[base].layer).collect();
        let is_unwatched = layers.iter().any(|layer| {
            layer.effects.iter().any(|effect| effect.rule.is_none())
                || layer.actions.iter().any(|action| action.rule.is_none())
                || layer.columns.iter().any(|entry| entry.attributes_of_forms().next().is_none() || entry.is_kind())
                || !layer.descriptions.is_empty()
                || !layer.events.is_empty() && layer.effects.is_empty()
        });
        let has_effects = layers.iter().any(|layer| !layer.effects.is_empty() || !layer.actions.is_empty());
        let kind = RequestKind::RulesFile { has_effects };
        (!layers.is_empty() && !is_unwatched)
            .then(|| (kind, layers.iter().flat_map(|layer| parts(layer)).cloned().collect()))
    }
}

fn parts(layer: &Layer) -> impl Iterator<Item = &Span> {
    let definitions = layer.definitions.iter().map(|defined| &defined.name);
    let attributes = layer.declarations().map(|declared| &declared.signature.name);
    let rules = layer.effects.iter().map(|it| &it.name).chain(layer.actions.iter().map(|it| &it.name));
    let names = definitions.chain(attributes).chain(rules).map(|name| &name.span);
    names
        .chain(layer.tables.iter().map(|(_, table)| table.span()))
        .chain(layer.state.iter().map(|(_, value)| &value.span))
}
