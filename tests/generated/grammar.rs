//! Expands `programs.grammar` into a random program. That file describes its own notation.

use std::collections::HashMap;

use fastrand::Rng;

const SOURCE: &str = include_str!("programs.grammar");
/// Past this depth, a rule takes one of its first choices, which all lead to an end.
const MAX_DEPTH: u32 = 5;
const UNITS: usize = 4;

struct Choice {
    text: String,
    /// The least rank of the code in which it may appear.
    rank: u32,
    is_basic: bool,
}

pub struct Grammar {
    rules: HashMap<&'static str, Vec<Choice>>,
}

impl Grammar {
    pub fn load() -> Self {
        let mut rules: HashMap<_, Vec<Choice>> = HashMap::new();
        let mut name = "";
        for line in SOURCE.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            if let Some(rule) = line.strip_suffix(':').filter(|_| !line.starts_with(' ')) {
                name = rule;
                continue;
            }
            let choices = rules.entry(name).or_default();
            let (mark, text) = line.split_at(2);
            let mark = mark.trim();
            if mark.is_empty() {
                choices.last_mut().expect(line).text.extend(["\n", text]);
                continue;
            }
            choices.extend(text.split(" ¦ ").map(|text| Choice {
                text: text.to_owned(),
                rank: mark.parse().unwrap_or(0),
                is_basic: mark == "=",
            }));
        }
        Self { rules }
    }

    pub fn program(&self, seed: u64) -> String {
        let mut random = Rng::with_seed(seed);
        let mut program = String::new();
        for unit in 0..UNITS {
            // With every choice in play, all facts would decay to "anything".
            let percent = random.u32(10..60);
            let mut names: Vec<&str> = self.rules.keys().copied().collect();
            names.sort();
            let mut rules = HashMap::new();
            for name in names {
                let is_kept = |choice: &&Choice| choice.is_basic || random.u32(..100) < percent;
                rules.insert(name, self.rules[name].iter().filter(is_kept).collect());
            }
            program += &format!("console.log(\"unit {unit}\");\n");
            Expansion { rules, random: &mut random, output: &mut program }.rule("unit", 0, 0);
            program.push('\n');
        }
        program
    }
}

struct Expansion<'a> {
    rules: HashMap<&'a str, Vec<&'a Choice>>,
    random: &'a mut Rng,
    output: &'a mut String,
}

impl Expansion<'_> {
    fn rule(&mut self, name: &str, rank: u32, depth: u32) {
        let all = self.rules.get(name).unwrap_or_else(|| panic!("there is no rule `{name}`"));
        let is_deep = depth > self.random.u32(2..=MAX_DEPTH);
        let fits = |choice: &&&Choice| choice.is_basic || (!is_deep && choice.rank <= rank);
        let choices: Vec<&Choice> = all.iter().filter(fits).copied().collect();
        let choice = choices[self.random.usize(..choices.len())];
        // Picking from a list of words nests nothing.
        let depth = depth + u32::from(!choice.is_basic);
        let mut rest = choice.text.as_str();
        while let Some((before, after)) = rest.split_once('‹') {
            let (reference, after) = after.split_once('›').expect(&choice.text);
            self.output.push_str(before);
            match reference.split_once('@') {
                Some((name, rank)) => self.rule(name, rank.parse().expect(reference), 0),
                None => self.rule(reference, rank, depth),
            }
            rest = after;
        }
        self.output.push_str(rest);
    }
}
