//! The `[vary]` section: each axis and its cases.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{
    Definition, Table,
    attributes::AttributeValue,
    case::{Case, CaseKeys},
    cast::{Description, Whose},
    layer::Layer,
    loader::{Loader, Location, in_loading_order},
    resolver::no_table,
    rows::{Rows, RowsKeys},
    values::{WordsKeys, check_cells, lists_values, values_of, words_hint},
};
use crate::{
    arrange::Arrange,
    diagnostic::{Diagnostic, Excerpt, Result, Span},
    document::{Item, Read, Section, ValueKind},
    results::RESULT_COLUMNS,
    syntax::{Expr, ExprKind, Ident, Signature, Words, parse_name, parse_row_choice, parse_signature},
};

/// One key of `[vary]`. It is read last, since it may run through a table of any other section.
pub(super) struct RawAxis(Item);

/// What a labelled case takes.
pub(super) const CASE: ValueKind = ValueKind::Section(
    CaseKeys::KEYS,
    Some(&ValueKind::Nested("changes", &ValueKind::AnyOf(&[Expr::KIND, Words::KIND]))),
);

impl Read for RawAxis {
    const KIND: ValueKind = {
        const VALUES: ValueKind = ValueKind::AnyOf(&[ValueKind::Text, Words::KIND, RowsKeys::KIND, WordsKeys::KIND]);
        ValueKind::AnyOf(&[VALUES, ValueKind::ByName(&CASE), ValueKind::ByName(&VALUES)])
    };

    fn read(item: &Item, _: &str) -> Result<Self> {
        Ok(Self(item.clone()))
    }
}

/// One thing that varies.
#[derive(Debug)]
pub struct Axis {
    pub name: String,
    pub labels: Vec<String>,
    pub(super) cases: Vec<Case>,
    /// The table whose keys are its cases.
    pub(super) rows: Option<Rows>,
    /// What it sets, if it lists values. A break-even makes further cases with this.
    pub(super) target: Option<Varied>,
    /// Its list or range as written, unless its cases are labelled.
    pub(super) values: Option<Span>,
    pub(super) span: Span,
}

/// What an axis of values sets.
#[derive(Debug)]
pub(super) struct Varied {
    /// For an attribute, whose it is.
    pub owner: Option<Ident>,
    signature: Signature,
}

/// An axis as written: `key`, or `owner.key` without quotes.
pub(super) struct AxisKey<'a> {
    pub owner: Option<&'a Excerpt>,
    pub item: &'a Item,
}

pub(super) fn read(vary: &[RawAxis], own: &Layer, loader: &mut Loader, here: &Location) -> Result<Vec<Axis>> {
    let (mut axes, mut cells, mut names) = (Vec::new(), 1_usize, FxHashSet::default());
    for axis in each(&axis_keys(vary), own, loader, here)? {
        let axis = axis?;
        cells = cells.saturating_mul(axis.labels.len());
        check_cells(cells, &axis.span)?;
        axis.check_name(&mut names)?;
        axes.push(axis);
    }
    Ok(axes)
}

/// The axis of each key. Values are listed only when their turn comes, so that the caller can stop at a limit.
pub(super) fn each<'a>(
    keys: &'a [AxisKey<'a>],
    own: &Layer,
    loader: &mut Loader,
    here: &Location,
) -> Result<impl Iterator<Item = Result<Axis>> + use<'a>> {
    // Labelled cases are read first, since their rules files may hold the table that another axis runs through.
    let read_if_labelled = |axis: &AxisKey| match axis.item.node.section() {
        Some(cases) if axis.owner.is_none() && !lists_values(&axis.item.node) => {
            read_labelled(axis.item, cases, loader, here).map(Some)
        }
        _ => Ok(None),
    };
    let labelled = keys.iter().map(read_if_labelled).collect::<Result<Vec<_>>>()?;
    let own_files = in_loading_order(&loader.rules, own.rules.iter().copied());
    let layers = std::iter::once(own)
        .chain(own_files.iter().rev().map(|&file| &loader.rules[file].layer))
        .chain(labelled.iter().flatten().flat_map(|axis| &axis.cases).map(|case| &case.layer))
        .chain(loader.rules.iter().rev().map(|file| &file.layer));
    let tables: Vec<_> = layers.flat_map(|layer| layer.tables.iter().cloned()).collect();
    Ok(keys.iter().zip(labelled).map(move |(key, read)| read.map_or_else(|| key.with_values(&tables), Ok)))
}

/// In the order of the file. TOML makes one section of all the axes that are written `owner.key`.
fn axis_keys(vary: &[RawAxis]) -> Vec<AxisKey<'_>> {
    let mut axes = Vec::new();
    for RawAxis(item) in vary {
        match item.node.section() {
            Some(keys) if !lists_values(&item.node) && keys.first().is_some_and(|key| lists_values(&key.node)) => {
                axes.extend(keys.iter().map(|key| AxisKey { owner: Some(&item.key), item: key }));
            }
            _ => axes.push(AxisKey { owner: None, item }),
        }
    }
    axes.arrange_by_key(|axis| axis.item.position);
    axes
}

fn read_labelled(item: &Item, cases: &[Item], loader: &mut Loader, here: &Location) -> Result<Axis> {
    check_cells(cases.len(), item.key.span())?;
    let read = |case: &Item| match case.node.section() {
        Some(_) => Case::read(&case.node, loader, here),
        None => {
            let (axis, label, value) = (item.name(), case.name(), case.node.span.text());
            Err(Diagnostic::meaning(&case.node.span, format!("the case `{label}` does not say what it changes"))
                .suggest(label, ["rows", "words"])
                .fix(format!("for a labelled case, write `\"{label}\" = {{ define.{axis} = {value} }}`"))
                .fix(format!("if `{axis}` is an attribute, say whose: `\"{label}\" = {{ attacker.{axis} = {value} }}`"))
                .fix(format!("to vary an attribute, give a list: `\"{axis}.{label}\" = [{value}]`")))
        }
    };
    let (labels, cases) =
        (cases.iter().map(|case| case.name().into()).collect(), cases.iter().map(read).collect::<Result<_>>()?);
    Ok(Axis {
        name: item.name().into(),
        labels,
        cases,
        rows: None,
        target: None,
        values: None,
        span: item.key.span().clone(),
    })
}

impl Axis {
    pub(super) fn check_name(&self, taken: &mut FxHashSet<String>) -> Result<()> {
        let (name, mut labels) = (&self.name, FxHashSet::default());
        let fault = |cause: String| Diagnostic::meaning(&self.span, cause);
        if RESULT_COLUMNS.contains(&name.as_str()) {
            let cause = format!("an axis cannot be called `{name}`, because the results have a column of that name");
            Err(fault(cause).fix(format!("choose another name, such as `my_{name}`")))
        } else if !taken.insert(name.clone()) {
            Err(fault(format!("two axes are called `{name}`")).fix("keep one of them"))
        } else if self.labels.is_empty() {
            Err(fault(format!("the axis `{name}` has no cases")).fix("give it at least one, or remove it"))
        } else if let Some(label) = self.labels.iter().find(|&label| !labels.insert(label)) {
            Err(fault(format!("the axis `{name}` has `{label}` twice")).fix("keep one of them"))
        } else {
            Ok(())
        }
    }
}

impl AxisKey<'_> {
    fn with_values(&self, tables: &[(Ident, Arc<Table>)]) -> Result<Axis> {
        let (target, item) = (Varied::named(self.owner, &self.item.key)?, self.item);
        let find = |name: &Ident| match tables.iter().find(|(own, _)| own.text == name.text) {
            Some((_, table)) => Ok(table.clone()),
            None => Err(no_table(name, "", tables.iter().map(|(name, _)| &*name.text).collect())),
        };
        let is_rows = item.node.section().is_some() && item.node.get("words").is_none();
        let rows = is_rows.then(|| Rows::new(RowsKeys::whole(&item.node)?, find)).transpose()?;
        let (values, words) = values_of(item, rows.as_ref())?;
        let (labels, values): (_, Vec<_>) = values.into_iter().unzip();
        let cases = values.into_iter().map(|value| target.case(value, words.as_ref())).collect::<Result<_>>()?;
        let name = target.name();
        let target = item.node.section().is_none().then_some(target);
        Ok(Axis {
            name,
            labels,
            cases,
            rows,
            target,
            values: Some(item.node.span.clone()),
            span: item.key.span().clone(),
        })
    }
}

impl Varied {
    /// `key`, which holds its owner too if that is not given.
    pub fn named(owner: Option<&Excerpt>, key: &Excerpt) -> Result<Self> {
        let (owner, key) = match (owner, key.text().find('.')) {
            (None, Some(dot)) => (Some(key.part(0..dot)), key.part(dot + 1..key.text().len())),
            _ => (owner.cloned(), key.clone()),
        };
        if let Some(owner) = owner
            .as_ref()
            .filter(|owner| ["define", "state", "fight", "combatants", "actions", "effects"].contains(&owner.text()))
        {
            return Err(Diagnostic::meaning(owner.span(), "a list of values can vary only a name or an attribute")
                .fix(
                    "write `level = [1, 2]` or `\"orc.level\" = [1, 2]`, and use that name wherever the value belongs",
                ));
        }
        Ok(Self { owner: owner.as_ref().map(parse_name).transpose()?, signature: parse_signature(&key)? })
    }

    /// What its axis is called.
    pub fn name(&self) -> String {
        let name = &self.signature.name.text;
        self.owner.as_ref().map_or_else(|| name.clone(), |owner| format!("{}.{name}", owner.text))
    }

    pub fn case(&self, value: AttributeValue, words: Option<&Words>) -> Result<Case> {
        let (mut case, signature) = (Case::default(), self.signature.clone());
        if let Ok(Expr { kind: ExprKind::Number(number), .. }) = value.expr {
            case.number = Some(number);
        }
        let Some(name) = self.owner.clone() else {
            let is_phrase =
                value.span.text().starts_with(char::is_alphabetic) && !value.span.text().contains(char::is_numeric);
            let hint = |fault: Diagnostic| if is_phrase { fault.fix(words_hint(&signature.name.text)) } else { fault };
            let body = value.expr.map_err(hint)?;
            case.layer.definitions = vec![Definition { words: words.cloned(), ..Definition::new(signature, body) }];
            return Ok(case);
        };
        let mut description = Description { name, whose: Whose::Either, like: None, from: None, values: Vec::new() };
        let text = || Excerpt::new(value.word.as_str(), value.span.clone(), Vec::new());
        match signature.name.text.as_str() {
            "like" => description.like = Some(parse_name(&text())?),
            "from" => description.from = Some(parse_row_choice(&text())?),
            _ => description.values = vec![(signature, value)],
        }
        case.layer.descriptions = vec![description];
        Ok(case)
    }
}
