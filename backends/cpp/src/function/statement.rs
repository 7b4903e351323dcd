//! The statements that a function is written in. Their expressions are still MIR's values.

use morph_mir::{BlockId, ValueId};

use super::prepare::Plan;
use super::variables::{VariableId, Variables};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Label {
    /// Where a block starts.
    Block(BlockId),
    /// The end of the body of the loop that starts at this block.
    Repeat(BlockId),
    /// The end of a function that gives nothing.
    End,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Condition {
    pub value: ValueId,
    pub holds: bool,
}

impl Condition {
    pub fn negated(self) -> Self {
        Self { holds: !self.holds, ..self }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    /// The instruction itself, not a use of its result.
    Computed(ValueId),
    Variable {
        id: VariableId,
        is_moved: bool,
    },
    Choice(Condition, Box<[Source; 2]>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Loop {
    pub header: BlockId,
    /// A declaration, if any.
    pub start: Vec<Stmt>,
    pub condition: Option<Condition>,
    /// An assignment, if any.
    pub step: Vec<Stmt>,
    pub body: Vec<Stmt>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Stmt {
    Perform(ValueId),
    Assign(VariableId, Source),
    Declare(VariableId, Option<Source>),
    If(Condition, Vec<Stmt>, Vec<Stmt>),
    /// The case without values is the default.
    Switch(ValueId, Vec<(Vec<i64>, Vec<Stmt>)>),
    Loop(Loop),
    /// The label follows the statements. A jump to it leaves their scope, and so skips no declaration.
    Before(Label, Vec<Stmt>),
    /// The label leads the statements. Only a function that has no structure has these.
    After(Label, Vec<Stmt>),
    Try(Vec<Stmt>, Vec<Stmt>),
    Goto(Label),
    Break,
    Continue,
    Return(ValueId),
    Raise,
    Unreachable,
}

macro_rules! lists_of {
    ($statement:expr, $iterate:ident) => {
        match $statement {
            Stmt::If(_, first, second) | Stmt::Try(first, second) => vec![first, second],
            Stmt::Switch(_, cases) => cases.$iterate().map(|(_, list)| list).collect(),
            Stmt::Loop(Loop { body, .. }) | Stmt::Before(_, body) | Stmt::After(_, body) => {
                vec![body]
            }
            _ => Vec::new(),
        }
    };
}

impl Source {
    fn mention(&self, plan: &Plan, variables: &Variables, found: &mut Vec<VariableId>) {
        match self {
            Self::Computed(value) => {
                found.extend(plan.inputs(*value).into_iter().filter_map(|it| variables.of(it)))
            }
            Self::Variable { id, .. } => found.push(*id),
            Self::Choice(condition, sides) => {
                found.extend(
                    plan.leaves(condition.value).into_iter().filter_map(|it| variables.of(it)),
                );
                sides.iter().for_each(|side| side.mention(plan, variables, found));
            }
        }
    }

    pub fn mentions(&self, plan: &Plan, variables: &Variables) -> Vec<VariableId> {
        let mut found = Vec::new();
        self.mention(plan, variables, &mut found);
        found
    }
}

impl Stmt {
    /// The scopes that it holds.
    pub fn lists(&self) -> Vec<&Vec<Stmt>> {
        lists_of!(self, iter)
    }

    pub fn lists_mut(&mut self) -> Vec<&mut Vec<Stmt>> {
        lists_of!(self, iter_mut)
    }

    /// The value that it tests or returns.
    pub fn operand(&self) -> Option<ValueId> {
        match self {
            Self::If(condition, ..) | Self::Loop(Loop { condition: Some(condition), .. }) => {
                Some(condition.value)
            }
            Self::Switch(value, _) | Self::Return(value) => Some(*value),
            _ => None,
        }
    }

    /// The variables that it needs outside its scopes.
    pub fn mentions(&self, plan: &Plan, variables: &Variables) -> Vec<VariableId> {
        let leaves = self.operand().into_iter().flat_map(|value| plan.leaves(value));
        let mut found: Vec<VariableId> = leaves.filter_map(|value| variables.of(value)).collect();
        match self {
            Self::Perform(value) => Source::Computed(*value).mention(plan, variables, &mut found),
            Self::Assign(target, source) => {
                found.push(*target);
                source.mention(plan, variables, &mut found);
            }
            Self::Loop(it) => {
                found.extend(it.step.iter().flat_map(|step| step.mentions(plan, variables)))
            }
            _ => {}
        }
        found
    }

    pub fn jumps_to(&self, label: Label) -> bool {
        *self == Self::Goto(label)
            || self.lists().into_iter().flatten().any(|inner| inner.jumps_to(label))
    }
}

/// Whether control never runs off the end of the statements.
pub fn ends_in_jump(list: &[Stmt]) -> bool {
    match list.last() {
        Some(Stmt::If(_, first, second) | Stmt::Try(first, second)) => {
            ends_in_jump(first) && ends_in_jump(second)
        }
        last => matches!(
            last,
            Some(
                Stmt::Goto(_)
                    | Stmt::Break
                    | Stmt::Continue
                    | Stmt::Return(_)
                    | Stmt::Raise
                    | Stmt::Unreachable
            )
        ),
    }
}

/// How many statements there are, counting no further than `limit`.
pub fn size(list: &[Stmt], limit: usize) -> usize {
    let mut total = 0;
    for statement in list {
        if total >= limit {
            break;
        }
        total += 1;
        for inner in statement.lists() {
            total += size(inner, limit.saturating_sub(total));
        }
    }
    total.min(limit)
}
