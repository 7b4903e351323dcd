//! Turns jumps into the ends of scopes, `break` and `continue`, and gives loops their headings.

use morph_mir::{BinaryOp, Comparison, Op, Type};
use rustc_hash::FxHashSet;

use super::prepare::Plan;
use super::statement::{Condition, Label, Loop, Source, Stmt, ends_in_jump, size};
use super::variables::Variables;
use crate::types::Ty;

/// A branch with more statements than this reads better after an early exit than inside an `if`.
const MAX_NESTED: usize = 8;
/// Branches are told apart by size only up to here.
const MAX_COMPARED: usize = 24;

/// The labels that each way of leaving a statement arrives at.
#[derive(Clone, Default)]
struct Ways {
    falling: Vec<Label>,
    breaking: Vec<Label>,
    continuing: Vec<Label>,
}

struct Tidier<'p> {
    plan: &'p Plan<'p>,
    variables: &'p Variables,
    /// The labels that a `goto` is left for.
    used: FxHashSet<Label>,
}

impl Tidier<'_> {
    fn find_condition(it: &mut Loop, exits: &[Label]) {
        let leaves = |list: &[Stmt]| matches!(list, [Stmt::Goto(label)] if exits.contains(label));
        let [Stmt::If(condition, yes, no)] = &mut it.body[..] else { return };
        let (condition, body) = match (leaves(yes), leaves(no)) {
            (false, true) => (*condition, std::mem::take(yes)),
            (true, false) => (condition.negated(), std::mem::take(no)),
            _ => return,
        };
        (it.condition, it.body) = (Some(condition), body);
    }

    /// Moves the assignment that ends every turn to the heading, if it is to a variable of the test.
    fn find_step(&self, it: &mut Loop) {
        let repeat = Label::Repeat(it.header);
        let [rest @ .., Stmt::Assign(variable, _), Stmt::Goto(last)] = &it.body[..] else { return };
        let Some(condition) = it.condition.filter(|_| *last == repeat) else { return };
        let tested =
            self.plan.leaves(condition.value).into_iter().filter_map(|it| self.variables.of(it));
        if tested.into_iter().any(|tested| tested == *variable)
            && !rest.iter().any(|it| it.jumps_to(repeat))
        {
            it.body.pop();
            it.step.extend(it.body.pop());
        }
    }

    /// How many times `!` would be written.
    fn negations(&self, Condition { value, holds }: Condition) -> u32 {
        let source = &self.plan.body[value];
        let of = |position: usize, holds| {
            self.negations(Condition { value: source.operands[position], holds })
        };
        let compared = source.operands.first().map(|&operand| self.plan.body[operand].inst.ty);
        match (source.inst.op, compared) {
            _ if !self.plan.is_folded[value.index()] => (!holds).into(),
            (Op::Unary(_), _) => of(0, !holds),
            (Op::Binary(BinaryOp::And | BinaryOp::Or), _) => of(0, holds) + of(1, holds),
            (Op::Compare(Comparison::UnsignedLess), Some(Type::Value(_))) => holds.into(),
            (Op::Compare(Comparison::Less | Comparison::LessOrEqual), Some(Type::F64)) => {
                (!holds).into()
            }
            (Op::Compare(_), _) => 0,
            _ => (!holds).into(),
        }
    }

    fn jump(&mut self, label: Label, ways: &Ways) -> Stmt {
        if ways.continuing.contains(&label) {
            return Stmt::Continue;
        }
        if ways.breaking.contains(&label) && label != Label::End {
            return Stmt::Break;
        }
        self.used.insert(label);
        Stmt::Goto(label)
    }

    fn branch(
        &mut self,
        mut condition: Condition,
        mut sides: [Vec<Stmt>; 2],
        ways: &Ways,
    ) -> Vec<Stmt> {
        let is_plain = self.negations(condition) <= self.negations(condition.negated());
        // Each size counts the jump that ends the side.
        let limits = if is_plain { [2, MAX_NESTED + 1] } else { [MAX_NESTED + 1, 2] };
        let is_long = [0, 1].map(|side| size(&sides[1 - side], limits[side] + 1) > limits[side]);
        for (side, is_long) in sides.iter_mut().zip(is_long) {
            *side = match side[..] {
                [Stmt::Goto(label)]
                    if is_long && (label == Label::End || ways.continuing.contains(&label)) =>
                {
                    vec![self.jump(label, ways)]
                }
                _ => self.list(std::mem::take(side), ways),
            };
        }
        let rank = |side: &[Stmt]| {
            (
                side.is_empty(),
                !ends_in_jump(side),
                ends_in_jump(side).then(|| size(side, MAX_COMPARED)),
            )
        };
        if (rank(&sides[1]), is_plain) < (rank(&sides[0]), !is_plain) {
            sides.reverse();
            condition = condition.negated();
        }
        let [yes, no] = sides;
        match (&yes[..], &no[..]) {
            ([Stmt::Assign(variable, first)], [Stmt::Assign(same, second)])
                if variable == same
                    && !matches!(
                        self.variables.all[variable.0].ty,
                        Ty::Pointer | Ty::Pack(_) | Ty::Struct(_)
                    )
                    && !matches!(first, Source::Choice(..)) =>
            {
                vec![Stmt::Assign(
                    *variable,
                    Source::Choice(condition, Box::new([first.clone(), second.clone()])),
                )]
            }
            _ if ends_in_jump(&yes) => {
                [Stmt::If(condition, yes, Vec::new())].into_iter().chain(no).collect()
            }
            _ => vec![Stmt::If(condition, yes, no)],
        }
    }

    fn labelled(&mut self, label: Label, body: Vec<Stmt>, mut ways: Ways) -> Vec<Stmt> {
        for way in [&mut ways.breaking, &mut ways.continuing] {
            if way.iter().any(|label| ways.falling.contains(label)) {
                way.push(label);
            }
        }
        ways.falling.push(label);
        let mut list = self.list(body, &ways);
        if self.used.contains(&label) {
            let first = list.iter().position(|statement| statement.jumps_to(label)).unwrap_or(0);
            let scope = list.split_off(first);
            list.push(Stmt::Before(label, scope));
        }
        list
    }

    fn statement(&mut self, mut statement: Stmt, mut ways: Ways) -> Vec<Stmt> {
        match statement {
            Stmt::Goto(label) if ways.falling.contains(&label) => return Vec::new(),
            Stmt::Goto(label) => return vec![self.jump(label, &ways)],
            Stmt::If(condition, yes, no) => return self.branch(condition, [yes, no], &ways),
            Stmt::Before(label, body) => return self.labelled(label, body, ways),
            Stmt::Loop(mut it) => {
                Self::find_condition(&mut it, &ways.falling);
                self.find_step(&mut it);
                let repeat = Label::Repeat(it.header);
                let inside = Ways {
                    falling: vec![repeat],
                    breaking: ways.falling,
                    continuing: vec![repeat],
                };
                it.body = self.labelled(repeat, it.body, inside);
                return vec![Stmt::Loop(it)];
            }
            // With one case, it is written as an `if`.
            Stmt::Switch(_, ref cases) if cases.len() != 2 || cases[0].0.len() != 1 => {
                ways.breaking = ways.falling.clone()
            }
            _ => {}
        }
        for inner in statement.lists_mut() {
            *inner = self.list(std::mem::take(inner), &ways);
        }
        vec![statement]
    }

    fn list(&mut self, mut list: Vec<Stmt>, ways: &Ways) -> Vec<Stmt> {
        let mut reversed = Vec::new();
        let mut falling = ways.falling.clone();
        while let Some(statement) = list.pop() {
            let before = match statement {
                Stmt::Goto(label) if falling.contains(&label) => falling.clone(),
                Stmt::Goto(label) | Stmt::After(label, _) => vec![label],
                _ => Vec::new(),
            };
            let ways = Ways { falling: std::mem::replace(&mut falling, before), ..ways.clone() };
            reversed.extend(self.statement(statement, ways).into_iter().rev());
        }
        reversed.reverse();
        reversed
    }
}

pub fn tidy(statements: &mut Vec<Stmt>, plan: &Plan, variables: &Variables) {
    let mut tidier = Tidier { plan, variables, used: FxHashSet::default() };
    let ways = Ways { falling: vec![Label::End], ..Ways::default() };
    *statements = tidier.list(std::mem::take(statements), &ways);
}
