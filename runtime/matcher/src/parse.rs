//! Parsing. `None` means that the pattern is invalid or has a form that is not handled here.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use crate::cases::Cases;
use crate::program::Reach;
use crate::set::{DIGITS, LINE_BREAKS, SPACES, SURROGATES, UnitSet, WORD};
use crate::tree::{Assertion, Count, Node, UNBOUNDED};

/// Bounds every recursion over the tree.
const MAX_DEPTH: u32 = 40;
/// Node refuses a pattern with more groups than about this.
const MAX_GROUPS: u32 = 30_000;
const MAX_COUNT: u32 = 1 << 30;

#[derive(Clone, Copy, Default)]
pub struct Flags {
    pub ignore_case: bool,
    pub multiline: bool,
    pub dot_all: bool,
    pub unicode: bool,
}

/// What parsing needs to know of Unicode.
#[derive(Clone, Copy)]
pub struct Tables<'a> {
    pub cases: &'a Cases,
    /// With the Unicode flag: which Latin-1 units the source of one atom matches, if it is valid.
    pub latin1_members: &'a dyn Fn(&[u16]) -> Option<Latin1Members>,
}

type Latin1Members = [bool; 256];

pub struct Parsed {
    pub root: Node,
    pub group_count: u32,
    pub names: Vec<(String, u32)>,
    pub has_backreference: bool,
    pub reach: Reach,
}

/// What a character or an escape stands for.
enum Member {
    Unit(u16),
    Set(UnitSet),
    Property,
}

struct Parser<'a> {
    source: &'a [u16],
    position: usize,
    flags: Flags,
    tables: Tables<'a>,
    depth: u32,
    group_count: u32,
    open_groups: Vec<u32>,
    names: Vec<(String, u32)>,
    backreference_count: u32,
    /// What backreferences named before it was declared.
    awaited_names: Vec<String>,
    highest_reference: u32,
    reach: Reach,
    /// Whether the current atom needs Unicode's tables.
    needs_tables: bool,
}

pub fn parse(source: &[u16], flags: Flags, tables: Tables<'_>) -> Option<Parsed> {
    let mut parser = Parser {
        source,
        position: 0,
        flags,
        tables,
        depth: 0,
        group_count: 0,
        open_groups: Vec::new(),
        names: Vec::new(),
        backreference_count: 0,
        awaited_names: Vec::new(),
        highest_reference: 0,
        // With both flags, two wide characters are cases of ASCII letters.
        reach: if flags.unicode && flags.ignore_case { Reach::Latin1 } else { Reach::Everything },
        needs_tables: false,
    };
    let root = parser.choice()?;
    if flags.unicode && root.lengths().0 == 0 {
        // An empty match must not be found inside a pair.
        parser.limit_reach(Reach::NoSurrogates);
    }
    let is_resolved = parser.highest_reference <= parser.group_count
        && parser.awaited_names.iter().all(|name| parser.group_named(name).is_some());
    (is_resolved && parser.peek().is_none()).then_some(Parsed {
        root,
        group_count: parser.group_count,
        names: parser.names,
        has_backreference: parser.backreference_count > 0,
        reach: parser.reach,
    })
}

/// Appends an item. Fixed runs of one class become one, while single units stay apart as literals.
fn push_merging(items: &mut Vec<Node>, item: Node) {
    if let (Some(Node::Run(earlier_set, earlier)), Node::Run(set, count)) =
        (items.last_mut(), &item)
        && earlier.is_fixed()
        && earlier_set == set
        && earlier.min + count.min < MAX_COUNT
        && set.only_unit().is_none()
    {
        let (min, max) = (earlier.min + count.min, earlier.max.saturating_add(count.max));
        *earlier = Count { min, max, ..*count };
    } else {
        items.push(item);
    }
}

impl Parser<'_> {
    /// The next unit, with 0xFF for any wider one: syntax is all ASCII.
    fn peek(&self) -> Option<u8> {
        self.source.get(self.position).map(|&unit| unit.min(0xFF) as u8)
    }

    fn next(&mut self) -> Option<u8> {
        self.peek().inspect(|_| self.position += 1)
    }

    fn eat(&mut self, text: &str) -> bool {
        let ahead = self.source[self.position..].iter().copied().take(text.len());
        let is_next = ahead.eq(text.bytes().map(u16::from));
        self.position += if is_next { text.len() } else { 0 };
        is_next
    }

    fn limit_reach(&mut self, reach: Reach) {
        self.reach = self.reach.min(reach);
    }

    fn choice(&mut self) -> Option<Node> {
        let first = self.sequence()?;
        if self.peek() != Some(b'|') {
            return Some(first);
        }
        let mut options = vec![first];
        while self.eat("|") {
            options.push(self.sequence()?);
        }
        Some(Node::Choice(options))
    }

    fn sequence(&mut self) -> Option<Node> {
        let mut items = Vec::new();
        while !matches!(self.peek(), None | Some(b'|' | b')')) {
            push_merging(&mut items, self.term()?);
        }
        if items.len() == 1 { items.pop() } else { Some(Node::Sequence(items)) }
    }

    fn term(&mut self) -> Option<Node> {
        if let Some(assertion) = self.assertion() {
            return Some(Node::Assertion(assertion));
        }
        let first_group = self.group_count + 1;
        let atom = self.atom()?;
        let Some((min, max)) = self.quantifier() else {
            return Some(atom);
        };
        if min > max || min >= MAX_COUNT || (MAX_COUNT..UNBOUNDED).contains(&max) {
            return None;
        }
        let count = Count { min, max, is_greedy: !self.eat("?") };
        let groups = first_group..self.group_count + 1;
        match atom {
            Node::Look { .. } => None,
            Node::Run(set, Count { min: 1, max: 1, .. }) => Some(Node::Run(set, count)),
            body => Some(Node::Repeat { body: Box::new(body), count, groups }),
        }
    }

    fn assertion(&mut self) -> Option<Assertion> {
        let multiline = self.flags.multiline;
        if self.eat("^") {
            Some(if multiline { Assertion::LineStart } else { Assertion::TextStart })
        } else if self.eat("$") {
            Some(if multiline { Assertion::LineEnd } else { Assertion::TextEnd })
        } else if self.eat("\\b") {
            Some(Assertion::WordEdge)
        } else {
            self.eat("\\B").then_some(Assertion::NoWordEdge)
        }
    }

    /// Consumes nothing unless a quantifier is next.
    fn quantifier(&mut self) -> Option<(u32, u32)> {
        let start = self.position;
        let bounds = match self.next()? {
            b'*' => Some((0, UNBOUNDED)),
            b'+' => Some((1, UNBOUNDED)),
            b'?' => Some((0, 1)),
            b'{' => self.braced_bounds(),
            _ => None,
        };
        if bounds.is_none() {
            self.position = start;
        }
        bounds
    }

    fn braced_bounds(&mut self) -> Option<(u32, u32)> {
        let min = self.decimal()?;
        let max = if self.eat(",") { self.decimal().unwrap_or(UNBOUNDED) } else { min };
        self.eat("}").then_some((min, max))
    }

    fn decimal(&mut self) -> Option<u32> {
        let mut number: Option<u32> = None;
        while let Some(digit @ b'0'..=b'9') = self.peek() {
            self.position += 1;
            let tens = number.unwrap_or(0).saturating_mul(10);
            number = Some(tens.saturating_add((digit - b'0').into()).min(MAX_COUNT));
        }
        number
    }

    fn atom(&mut self) -> Option<Node> {
        if self.quantifier().is_some() {
            return None;
        }
        if self.eat("(") {
            return self.parenthesized();
        }
        if self.eat("\\k<") {
            let name = self.name()?;
            let group = self.group_named(&name);
            self.awaited_names.extend(group.is_none().then_some(name));
            return self.backreference(group);
        }
        let start = self.position;
        if self.eat("\\") && matches!(self.peek(), Some(b'1'..=b'9')) {
            let group = self.decimal()?;
            self.highest_reference = self.highest_reference.max(group);
            return self.backreference((group <= self.group_count).then_some(group));
        }
        self.position = start;
        Some(Node::Run(self.set()?, Count::ONCE))
    }

    fn group_named(&self, name: &str) -> Option<u32> {
        self.names.iter().find(|known| known.0 == name).map(|known| known.1)
    }

    /// Takes the group if it has opened. Until it closes it is unset, and so matches as empty.
    fn backreference(&mut self, group: Option<u32>) -> Option<Node> {
        self.backreference_count += 1;
        match group.filter(|group| !self.open_groups.contains(group)) {
            Some(group) => (!self.flags.ignore_case).then_some(Node::Backreference(group)),
            None => Some(Node::Sequence(Vec::new())),
        }
    }

    fn parenthesized(&mut self) -> Option<Node> {
        if self.eat("?:") {
            return self.body();
        }
        for opening in ["?=", "?!", "?<=", "?<!"] {
            if self.eat(opening) {
                return self.look(opening.starts_with("?<"), opening.ends_with('!'));
            }
        }
        self.group_count += 1;
        let group = self.group_count;
        if self.eat("?<") {
            let name = self.name()?;
            if self.group_named(&name).is_some() {
                return None;
            }
            self.names.push((name, group));
        }
        self.open_groups.push(group);
        let body = self.body()?;
        self.open_groups.pop();
        (group <= MAX_GROUPS).then(|| Node::Group(group, Box::new(body)))
    }

    /// What stands before the closing parenthesis.
    fn body(&mut self) -> Option<Node> {
        if self.depth == MAX_DEPTH {
            return None;
        }
        self.depth += 1;
        let body = self.choice()?;
        self.depth -= 1;
        self.eat(")").then_some(body)
    }

    fn look(&mut self, is_behind: bool, is_negated: bool) -> Option<Node> {
        let (first_group, backreferences) = (self.group_count + 1, self.backreference_count);
        let body = Box::new(self.body()?);
        let groups = first_group..self.group_count + 1;
        let (fewest, most) = body.lengths();
        let has_no_direction = fewest == most
            && most < MAX_COUNT
            && groups.is_empty()
            && backreferences == self.backreference_count;
        let back = if is_behind { has_no_direction.then_some(most)? } else { 0 };
        Some(Node::Look { body, back, is_negated, groups })
    }

    /// An ASCII name, and the `>` after it.
    fn name(&mut self) -> Option<String> {
        let mut name = String::new();
        loop {
            match self.next()? {
                b'>' if !name.is_empty() => return Some(name),
                digit @ b'0'..=b'9' if !name.is_empty() => name.push(digit.into()),
                letter @ (b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$') => name.push(letter.into()),
                _ => return None,
            }
        }
    }

    /// An atom that matches one character.
    fn set(&mut self) -> Option<UnitSet> {
        let start = self.position;
        self.needs_tables = false;
        let mut set = UnitSet::default();
        let mut is_negated = false;
        if self.eat(".") {
            set = UnitSet::of(if self.flags.dot_all { &[] } else { LINE_BREAKS });
            is_negated = true;
        } else if self.eat("[") {
            is_negated = self.eat("^");
            while !self.eat("]") {
                self.class_item(&mut set)?;
            }
        } else if self.flags.unicode && matches!(self.peek()?, b'{' | b'}' | b']') {
            return None;
        } else {
            let member = self.member(false)?;
            self.include(member, &mut set);
        }
        if self.needs_tables {
            if self.flags.unicode {
                return self.look_up(start);
            }
            self.tables.cases.add_to(&mut set);
        }
        if self.flags.ignore_case {
            set.add_ascii_cases();
        }
        let set = if is_negated { set.complement() } else { set };
        if self.flags.unicode && set.overlaps_wide(SURROGATES) {
            self.limit_reach(Reach::NoSurrogates);
        }
        Some(set)
    }

    fn look_up(&mut self, start: usize) -> Option<UnitSet> {
        self.limit_reach(Reach::Latin1);
        let members = (self.tables.latin1_members)(&self.source[start..self.position])?;
        let mut set = UnitSet::default();
        for unit in (0..=0xFF).filter(|&unit| members[usize::from(unit)]) {
            set.add((unit, unit));
        }
        Some(set)
    }

    fn class_item(&mut self, set: &mut UnitSet) -> Option<()> {
        let first = self.member(true)?;
        let is_last = self.source.get(self.position + 1) == Some(&b']'.into());
        if is_last || !self.eat("-") {
            self.include(first, set);
            return Some(());
        }
        match (first, self.member(true)?) {
            (Member::Unit(first), Member::Unit(last)) if first <= last => {
                self.include(Member::Unit(last), set);
                set.add((first, last));
            }
            (Member::Unit(_), Member::Unit(_)) => return None,
            _ if self.flags.unicode => return None,
            (first, last) => {
                for member in [first, Member::Unit(b'-'.into()), last] {
                    self.include(member, set);
                }
            }
        }
        Some(())
    }

    fn include(&mut self, member: Member, set: &mut UnitSet) {
        match member {
            Member::Unit(unit) => {
                self.needs_tables |= self.flags.ignore_case && unit >= 0x80;
                set.add((unit, unit));
            }
            Member::Set(members) => set.add_all(&members),
            Member::Property => self.needs_tables = true,
        }
    }

    fn member(&mut self, is_in_class: bool) -> Option<Member> {
        let member = if self.next()? == b'\\' {
            self.escape(is_in_class)?
        } else {
            Member::Unit(self.source[self.position - 1])
        };
        let is_surrogate = matches!(member, Member::Unit(0xD800..=0xDFFF));
        (!(self.flags.unicode && is_surrogate)).then_some(member)
    }

    fn escape(&mut self, is_in_class: bool) -> Option<Member> {
        let letter = self.next()?;
        let class = |spans| {
            let set = UnitSet::of(spans);
            Some(Member::Set(if letter.is_ascii_uppercase() { set.complement() } else { set }))
        };
        let unit = match letter {
            b'd' | b'D' => return class(DIGITS),
            b's' | b'S' => return class(SPACES),
            b'w' | b'W' => return class(WORD),
            b'p' | b'P' if self.flags.unicode && self.eat("{") => {
                while self.next()? != b'}' {}
                return Some(Member::Property);
            }
            b'x' => return self.hexadecimal(2).map(Member::Unit),
            b'u' => return self.hexadecimal(4).map(Member::Unit),
            b'0' if !matches!(self.peek(), Some(b'0'..=b'9')) => 0,
            b'b' if is_in_class => 0x08,
            b't' => b'\t',
            b'n' => b'\n',
            b'v' => 0x0B,
            b'f' => 0x0C,
            b'r' => b'\r',
            b'-' if is_in_class => letter,
            _ if b"^$\\.*+?()[]{}|/".contains(&letter) => letter,
            b'0'..=b'9' | b'c' | b'k' => return None,
            _ if !self.flags.unicode => return Some(Member::Unit(self.source[self.position - 1])),
            _ => return None,
        };
        Some(Member::Unit(unit.into()))
    }

    fn hexadecimal(&mut self, places: u32) -> Option<u16> {
        (0..places)
            .try_fold(0, |unit, _| Some(unit * 16 + char::from(self.next()?).to_digit(16)? as u16))
    }
}
