//! Statements as text.

use morph_mir::{BlockId, Op, Symbol, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::expression::{Code, Level};
use super::prepare::{Compound, Plan};
use super::statement::{Label, Loop, Source, Stmt, ends_in_jump};
use super::variables::{VariableId, Variables};
use super::{receiver, result_type};
use crate::names::Namer;
use crate::text::Writer;
use crate::types::Ty;
use crate::unit::{Entity, Scope, Space};

pub struct Printer<'p> {
    pub scope: &'p Scope<'p>,
    pub plan: &'p Plan<'p>,
    pub variables: &'p Variables,
    /// The variables that are in scope.
    names: FxHashMap<VariableId, String>,
    namer: Namer,
    /// The variables that the present statement needs more than once, and so cannot move.
    pub repeated: FxHashSet<VariableId>,
    labels: FxHashMap<Label, String>,
    out: Writer<'p>,
}

fn find_labels(list: &[Stmt], found: &mut FxHashMap<Label, String>) {
    for statement in list {
        if let Stmt::Goto(label @ (Label::Block(_) | Label::Repeat(_))) = *statement {
            let stem = if let Label::Repeat(_) = label { "next_turn" } else { "point" };
            let name = format!("{stem}_{}", found.len() + 1);
            found.entry(label).or_insert(name);
        }
        statement.lists().into_iter().for_each(|inner| find_labels(inner, found));
    }
}

impl<'p> Printer<'p> {
    pub fn new(scope: &'p Scope<'p>, plan: &'p Plan<'p>, variables: &'p Variables) -> Self {
        let (unit, mut namer) = (scope.unit, Namer::default());
        // A variable must not hide what the function names at file scope.
        let source = &plan.function.body;
        for &value in
            source.reverse_postorder().iter().flat_map(|&block| &source[block].instructions)
        {
            let entity = match source[value].inst.op {
                Op::Call(id) | Op::Address(Symbol::Function(id)) if unit.owner(id).is_none() => {
                    Some(Entity::Function(id))
                }
                Op::Address(Symbol::Data(id, _)) if unit.is_named(Entity::Data(id)) => {
                    Some(Entity::Data(id))
                }
                _ => unit.constant(&source[value]).map(Entity::Constant),
            };
            if let Some(entity) = entity.filter(|&entity| unit.space(entity) == scope.space) {
                namer.reserve(unit.name(entity));
            }
        }
        let (names, repeated, labels) = Default::default();
        Self {
            scope,
            plan,
            variables,
            names,
            namer,
            repeated,
            labels,
            out: Writer::new(unit.indent),
        }
    }

    fn claim(&mut self, variable: VariableId, name: &str) -> String {
        let types = &self.scope.unit.type_names;
        let name = self.namer.claim_unless(name, |name| types.contains(name));
        self.names.insert(variable, name.clone());
        name
    }

    pub fn name_parameters(&mut self) -> Vec<Option<String>> {
        let mut names = Vec::new();
        for (position, &value) in self.plan.body[BlockId::ENTRY].parameters.iter().enumerate() {
            names.push(self.variables.of(value).map(|variable| match self.scope.space {
                _ if receiver(self.plan.function) == Some(position) => {
                    self.names.entry(variable).or_insert("this".into()).clone()
                }
                Space::Global => self.claim(variable, ["argc", "argv"][position]),
                _ => self.claim(variable, &self.variables.all[variable.0].name),
            }));
        }
        names
    }

    pub fn main_heading(&self, name: &str) -> String {
        let storage = if name == "main" { "" } else { "static " };
        format!("{storage}int {name}(int argc, char** argv)")
    }

    pub fn variable(&self, id: VariableId) -> Code {
        Code { is_slot: true, ..Code::atom(self.names[&id].clone(), self.variables.all[id.0].ty) }
    }

    fn source(&self, source: &Source, ty: Ty) -> Code {
        match source {
            Source::Computed(value) => self.converted(self.compute(*value), ty),
            Source::Variable { id, is_moved } => {
                let variable = self.variable(*id);
                self.converted(if *is_moved { variable.moved() } else { variable }, ty)
            }
            Source::Choice(condition, sides) => {
                let [yes, no] = [&sides[0], &sides[1]].map(|side| self.source(side, ty));
                self.choice(condition.value, condition.holds, yes, no, ty)
            }
        }
    }

    /// The text of a statement that takes one line and has no scope, without its semicolon.
    fn simple(&mut self, statement: &Stmt) -> Option<String> {
        let mut mentions = match statement {
            Stmt::Assign(_, source) | Stmt::Declare(_, Some(source)) => {
                source.mentions(self.plan, self.variables)
            }
            other => other.mentions(self.plan, self.variables),
        };
        let mut seen = FxHashSet::default();
        mentions.retain(|&variable| !seen.insert(variable));
        self.repeated = mentions.into_iter().collect();
        Some(match statement {
            Stmt::Perform(value)
                if matches!(self.plan.compounds.get(value), Some(Compound::Guard)) =>
            {
                return None;
            }
            Stmt::Perform(value) => self.perform(*value),
            Stmt::Assign(id, source) => {
                let target = self.variable(*id);
                Code::assignment(&target, self.source(source, target.ty))
            }
            Stmt::Declare(id, source) => self.declaration(*id, source.as_ref()),
            Stmt::Goto(Label::End) => "return".into(),
            Stmt::Goto(label) => format!("goto {}", self.labels[label]),
            Stmt::Break => "break".into(),
            Stmt::Continue => "continue".into(),
            // A local variable is moved from without being told to.
            Stmt::Return(value) => {
                format!("return {}", self.operand(*value, result_type(self.plan.function)).text)
            }
            Stmt::Raise => "morph::raise()".into(),
            Stmt::Unreachable => "morph::unreachable()".into(),
            _ => return None,
        })
    }

    fn declaration(&mut self, id: VariableId, source: Option<&Source>) -> String {
        let variable = &self.variables.all[id.0];
        let (ty, name) = (self.scope.spell(variable.ty), self.claim(id, &variable.name));
        let Some(value) = source.map(|source| self.source(source, variable.ty).text) else {
            return format!("{ty} {name}{}", variable.ty.zero());
        };
        let is_made = |value| matches!(self.plan.compounds.get(value), Some(Compound::Make(id, _)) if variable.ty == Ty::Owned(Some(*id)));
        let spells_type = matches!(source, Some(Source::Computed(value)) if is_made(value));
        match variable.ty {
            Ty::Struct(_) if value.starts_with(&ty) => format!("{ty} {name}{}", &value[ty.len()..]),
            Ty::Owned(Some(_)) if spells_type => format!("auto {name} = {value}"),
            scalar if scalar.is_scalar() && variable.assignments == 1 => {
                format!("const {ty} {name} = {value}")
            }
            _ => format!("{ty} {name} = {value}"),
        }
    }

    fn guarded(&mut self, heading: &str, statement: &str) {
        let line = format!("{heading} {statement};");
        if self.out.fits(&line) {
            return self.out.line(&line);
        }
        self.out.open(&format!("{heading} {{"));
        self.out.line(&format!("{statement};"));
        self.out.close("}");
    }

    /// A test and its two sides, for an `if` and for a switch with one case.
    fn as_branch<'s>(&mut self, statement: &'s Stmt) -> Option<(String, &'s [Stmt], &'s [Stmt])> {
        self.repeated = statement.mentions(self.plan, self.variables).into_iter().collect();
        match statement {
            Stmt::If(condition, yes, no) => {
                Some((self.condition(condition.value, condition.holds).text, yes, no))
            }
            Stmt::Switch(selector, cases) => {
                let [(values, yes), (_, no)] = &cases[..] else { return None };
                let &[value] = &values[..] else { return None };
                let (operator, yes, no) =
                    if yes.is_empty() { ("!=", no, yes) } else { ("==", yes, no) };
                let test = format!(
                    "{} {operator} {}",
                    self.selector(*selector).within(Level::Sum),
                    self.case(*selector, value)
                );
                Some((test, yes, no))
            }
            _ => None,
        }
    }

    fn branch(&mut self, test: &str, yes: &[Stmt], mut no: &[Stmt]) {
        if let ([only], []) = (yes, no)
            && !matches!(only, Stmt::Declare(..))
            && let Some(text) = self.simple(only)
        {
            return self.guarded(&format!("if ({test})"), &text);
        }
        self.out.open(&format!("if ({test}) {{"));
        self.list(yes);
        while let [only] = no
            && let Some((test, yes, rest)) = self.as_branch(only)
        {
            self.out.reopen(&format!("}} else if ({test}) {{"));
            self.list(yes);
            no = rest;
        }
        if !no.is_empty() {
            self.out.reopen("} else {");
            self.list(no);
        }
        self.out.close("}");
    }

    fn switch(&mut self, selector: ValueId, cases: &[(Vec<i64>, Vec<Stmt>)]) {
        self.out.open(&format!("switch ({}) {{", self.selector(selector).text));
        for (values, body) in cases {
            let labels: Vec<String> = values
                .iter()
                .map(|&value| format!("case {}:", self.case(selector, value)))
                .collect();
            self.out.open(&format!(
                "{} {{",
                if labels.is_empty() { "default:".into() } else { labels.join(" ") }
            ));
            self.list(body);
            if !ends_in_jump(body) {
                self.out.line("break;");
            }
            self.out.close("}");
        }
        self.out.close("}");
    }

    fn repeat(&mut self, it: &Loop) {
        let [start, step] =
            [&it.start, &it.step].map(|part| part.first().and_then(|it| self.simple(it)));
        let test = it.condition.map_or("true".into(), |it| self.condition(it.value, it.holds).text);
        self.out.open(&match step {
            Some(step) => format!("for ({}; {test}; {step}) {{", start.unwrap_or_default()),
            None => format!("while ({test}) {{"),
        });
        self.list(&it.body);
        self.out.close("}");
        self.release(&it.start);
    }

    /// With braces, if the statements declare anything.
    fn scope(&mut self, list: &[Stmt]) {
        if !list.iter().any(|statement| matches!(statement, Stmt::Declare(..))) {
            return self.list(list);
        }
        self.out.open("{");
        self.list(list);
        self.out.close("}");
    }

    fn statement(&mut self, statement: &Stmt) {
        if let Some(text) = self.simple(statement) {
            return self.out.line(&format!("{text};"));
        }
        if let Some((test, yes, no)) = self.as_branch(statement) {
            return self.branch(&test, yes, no);
        }
        match statement {
            Stmt::Perform(guard) => {
                let operands = &self.plan.body[*guard].operands;
                let heading = format!("if ({})", self.condition(operands[0], true).text);
                self.guarded(&heading, &self.compute(operands[1]).text);
            }
            Stmt::Switch(selector, cases) => self.switch(*selector, cases),
            Stmt::Loop(it) => self.repeat(it),
            Stmt::Before(label, list) => {
                self.scope(list);
                self.out.line(&format!("{}:;", self.labels[label]));
            }
            Stmt::After(label, list) => {
                if let Some(name) = self.labels.get(label) {
                    self.out.line(&format!("{name}:;"));
                }
                self.scope(list);
            }
            Stmt::Try(body, handler) => {
                self.out.open("try {");
                self.list(body);
                self.out.reopen("} catch (morph::Thrown) {");
                self.list(handler);
                self.out.close("}");
            }
            _ => {}
        }
    }

    fn release(&mut self, list: &[Stmt]) {
        for statement in list {
            if let Stmt::Declare(variable, _) = statement {
                self.namer.release(&self.names[variable]);
            }
        }
    }

    fn list(&mut self, list: &[Stmt]) {
        let mut has_left = false;
        for statement in list {
            if !(has_left && *statement == Stmt::Unreachable) {
                self.statement(statement);
            }
            has_left = matches!(statement, Stmt::Perform(call) if self.plan.never_returns(*call));
        }
        self.release(list);
    }

    pub fn function(mut self, heading: &str, statements: &[Stmt]) -> String {
        find_labels(statements, &mut self.labels);
        self.out.open(&format!("{heading} {{"));
        if self.plan.function.checks_stack {
            let name = self.claim(VariableId(usize::MAX), "stack_guard");
            self.out.line(&format!("morph::StackGuard {name};"));
        }
        self.list(statements);
        self.out.close("}");
        self.out.finish()
    }
}
