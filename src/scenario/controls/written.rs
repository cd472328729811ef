//! Reading each control as it is written.

use rustc_hash::FxHashSet;

use super::{Knob, default::default_of};
use crate::{
    arrange::Arrange,
    diagnostic::{Diagnostic, Excerpt, Result},
    document::{At, Item, Node, Read, Section, Toml, ValueKind, keys},
    limits,
    scenario::{
        Axis,
        axes::{self, AxisKey, CASE},
        layer::Layer,
        loader::{Loader, Location},
        rows::RowsKeys,
        values::{WordsKeys, lists_values},
    },
    syntax::{Expr, Progression, Words},
};

keys! {
    /// What a control has and an axis has not.
    struct OfferKeys {
        /// The words that a reader sees beside it.
        label: Option<String> = "The hero's level",
        /// The value that it starts at, if the analysis gives none elsewhere.
        default: Option<Plain>,
    }
}

keys! {
    struct ValuesKeys: "a control" {
        /// A range such as "1..10" or "0..100 by 5", or a list such as [true, false].
        values: At<Listed> = "1..10",
        offer: OfferKeys,
    }
}

keys! {
    struct WordsControlKeys: "a control" {
        _words: WordsKeys,
        offer: OfferKeys,
    }
}

keys! {
    struct RowsControlKeys: "a control" {
        _rows: RowsKeys,
        offer: OfferKeys,
    }
}

/// A number, a truth value or a text.
struct Plain(Node);

/// A range or a list.
struct Listed(Node);

/// One key of `[controls]`.
pub(in crate::scenario) struct RawControl(Item);

impl Read for Plain {
    const KIND: ValueKind = Expr::KIND;

    fn read(item: &Item, _: &str) -> Result<Self> {
        item.node.is_value().then(|| Self(item.node.clone())).ok_or_else(|| item.expected("one value", "1"))
    }
}

impl Read for Listed {
    const KIND: ValueKind = ValueKind::AnyOf(&[ValueKind::Text, Words::KIND]);

    fn read(item: &Item, example: &str) -> Result<Self> {
        if let Some((first, last)) = Progression::misspelt(item.node.written()) {
            return Err(item.expected("a range or a list", &format!("\"{first}..{last}\"")));
        }
        let is_listed = item.node.section().is_none() && lists_values(&item.node);
        is_listed.then(|| Self(item.node.clone())).ok_or_else(|| item.expected("a range or a list", example))
    }
}

impl Read for RawControl {
    const KIND: ValueKind = {
        const VALUES: ValueKind =
            ValueKind::AnyOf(&[Listed::KIND, ValuesKeys::KIND, WordsControlKeys::KIND, RowsControlKeys::KIND]);
        ValueKind::AnyOf(&[VALUES, ValueKind::Section(OfferKeys::KEYS, Some(&CASE)), ValueKind::ByName(&VALUES)])
    };

    fn read(item: &Item, _: &str) -> Result<Self> {
        Ok(Self(item.clone()))
    }
}

/// `root` is the whole analysis, whose own sections are `own`.
pub(in crate::scenario) fn read(
    controls: &[RawControl],
    root: &Node,
    own: &Layer,
    loader: &mut Loader,
    here: &Location,
) -> Result<Vec<Knob>> {
    let written = in_order(controls);
    if let Some((_, item)) = written.get(limits::CONTROLS) {
        return Err(Diagnostic::limit(
            item.key.span(),
            format!("this is past the limit of {} controls", limits::CONTROLS),
        ));
    }
    let parts = written.iter().map(|(_, item)| taken_apart(item)).collect::<Result<Vec<_>>>()?;
    let keys = written.iter().zip(&parts).map(|(&(owner, _), (item, _))| AxisKey { owner, item });
    let keys = Vec::from_iter(keys);
    let (mut knobs, mut values, mut names) = (Vec::new(), 0, FxHashSet::default());
    for (axis, (item, offer)) in axes::each(&keys, own, loader, here)?.zip(&parts) {
        let axis = axis?;
        values += axis.labels.len();
        check_count(values, item)?;
        check_values(&axis, &mut names)?;
        check_label(&axis, root)?;
        let is_range = item.node.text().is_some();
        let mut knob = Knob::new(axis, offer.label.as_deref(), is_range);
        knob.start_at(default_of(&knob, offer.default.as_ref().map(|given| &given.0), root, own)?);
        knobs.push(knob);
    }
    Ok(knobs)
}

/// Each control, after its owner if it is written `owner.key`. TOML makes one section of all those of one owner.
fn in_order(controls: &[RawControl]) -> Vec<(Option<&Excerpt>, &Item)> {
    let is_offer = |key: &Item| OfferKeys::names().any(|name| name == key.name());
    let has_values =
        |node: &Node| lists_values(node) || node.get("values").is_some_and(|it| it.node.section().is_none());
    let is_control = |key: &Item| !is_offer(key) && (has_values(&key.node) || bounds(&key.node).is_some());
    let mut all = Vec::new();
    for RawControl(item) in controls {
        if !has_values(&item.node) && item.node.items().iter().any(is_control) {
            all.extend(item.node.items().iter().map(|key| (Some(&item.key), key)));
        } else {
            all.push((None, item));
        }
    }
    all.arrange_by_key(|(_, item)| item.position);
    all
}

/// The control as an axis would be written, and the rest of it.
fn taken_apart(item: &Item) -> Result<(Item, OfferKeys)> {
    let with = |node| Item { node, ..item.clone() };
    let has = |key| item.node.get(key).is_some_and(|key| key.node.section().is_none());
    let (item, offer) = if item.node.section().is_none() {
        (with(Listed::read(item, "\"1..10\"")?.0), OfferKeys { label: None, default: None })
    } else if has("values") {
        let ValuesKeys { values, offer } = ValuesKeys::whole(&item.node)?;
        (with(values.value.0), offer)
    } else {
        let rest = Vec::from_iter(OfferKeys::others(&item.node).cloned());
        let offer = match rest.iter().find(|key| key.node.section().is_none()) {
            _ if has("rows") => RowsControlKeys::whole(&item.node)?.offer,
            _ if has("words") => WordsControlKeys::whole(&item.node)?.offer,
            Some(stray) => return Err(no_values(item, stray)),
            None => OfferKeys::pick(&item.node)?,
        };
        (with(Node { value: Toml::Section(rest), span: item.node.span.clone() }), offer)
    };
    for range in item.node.one_or_more().iter().filter_map(|node| Progression::read(node.text()?)) {
        check_count(range?.len(), &item)?;
    }
    Ok((item, offer))
}

/// The range that keys such as `min` and `max` mean.
fn bounds(node: &Node) -> Option<String> {
    let number = |keys: &[&str]| {
        let node = &keys.iter().find_map(|key| node.get(key))?.node;
        matches!(node.value, Toml::Number(_)).then(|| node.written())
    };
    let step = number(&["step", "by"]).map(|step| format!(" by {step}")).unwrap_or_default();
    Some(format!("{}..{}{step}", number(&["min", "from", "low"])?, number(&["max", "to", "high"])?))
}

fn no_values(control: &Item, stray: &Item) -> Diagnostic {
    let fault = Diagnostic::meaning(stray.key.span(), format!("`{}` is not a key of a control", stray.name()));
    match bounds(&control.node) {
        Some(range) => fault.fix(format!("give its bounds as a range: `values = \"{range}\"`")),
        None => fault
            .suggest(stray.name(), ValuesKeys::names().chain(["words", "rows"]))
            .fix("say what a reader may pick from, with `values = \"1..10\"`, `words = [...]` or `rows = \"TABLE\"`"),
    }
}

fn check_count(values: usize, item: &Item) -> Result<()> {
    if values <= limits::CONTROL_VALUES {
        return Ok(());
    }
    let cause =
        format!("the controls offer at least {values} values, which is past the limit of {}", limits::CONTROL_VALUES);
    Err(Diagnostic::limit(item.key.span(), cause).fix("take bigger steps, as in \"0..100000 by 500\""))
}

/// `[labels]` would call the name unknown, unless a measure has it too.
fn check_label(Axis { name, .. }: &Axis, root: &Node) -> Result<()> {
    let entry = |section| root.get(section)?.node.get(name);
    let Some(label) = entry("labels").filter(|_| entry("measure").is_none() && entry("break_even").is_none()) else {
        return Ok(());
    };
    Err(Diagnostic::meaning(label.key.span(), format!("`{name}` is a control, which has a `label` of its own"))
        .fix(format!("under [controls], write it like `{{ values = \"1..10\", label = {} }}`", label.node.span.text())))
}

fn check_values(Axis { name, labels, span, .. }: &Axis, taken: &mut FxHashSet<String>) -> Result<()> {
    let (fault, mut seen) = (|cause: String| Diagnostic::meaning(span, cause), FxHashSet::default());
    if !taken.insert(name.clone()) {
        Err(fault(format!("two controls are called `{name}`")).fix("keep one of them"))
    } else if labels.len() < 2 {
        Err(fault(format!("the control `{name}` leaves a reader nothing to choose"))
            .fix("give it two values or more, as in `values = \"1..10\"`, or remove it"))
    } else if let Some(label) = labels.iter().find(|&label| !seen.insert(label)) {
        Err(fault(format!("the control `{name}` has `{label}` twice")).fix("keep one of them"))
    } else {
        Ok(())
    }
}
