//! Drops the variables that no statement uses, so that engines keep no room for them.

use crate::model::{Block, Model, Op, Statement, VariableId};

pub fn variables(model: &mut Model) {
    let declared = std::mem::take(&mut model.variables);
    let (mut kept, mut new_ids) = (Vec::new(), vec![None; declared.len()]);
    let mut renumber = |id: &mut VariableId| {
        let old = id.0 as usize;
        *id = *new_ids[old].get_or_insert_with(|| {
            kept.push(declared[old].clone());
            VariableId(kept.len() as u32 - 1)
        });
    };
    model.phases_mut().for_each(|block| visit(block, &mut renumber));
    model.variables = kept.into();
}

fn visit(block: &mut Block, renumber: &mut impl FnMut(&mut VariableId)) {
    for statement in block {
        if let Statement::Let(_, Op::Load(variable, _) | Op::Nth { variable, .. })
        | Statement::Store { variable, .. }
        | Statement::Sort { variable, .. }
        | Statement::While { flag: variable, .. } = statement
        {
            renumber(variable);
        }
        if let Some(body) = statement.body_mut() {
            visit(body, renumber);
        }
    }
}
