//! The JSDoc tags with which a package adjusts its declarations.

use oxc_ast::ast::Program;
use oxc_span::Span;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, Default)]
pub struct Tags<'a> {
    /// The class may be called without `new`.
    pub callable: bool,
    /// The class's prototype, or the object, inherits from `null`.
    pub root: bool,
    /// The instance field is a member of the prototype.
    pub prototype: bool,
    /// The members of the object, or of the class's prototype, are enumerable.
    pub enumerable: bool,
    /// The object also has every package's globals as members.
    pub globals: bool,
    /// The class's static members are enumerable.
    pub enumerable_statics: bool,
    /// The function is analysed once for all its callers.
    pub shared: bool,
    /// The class's prototype has no `constructor`.
    pub anonymous: bool,
    /// The class's prototype is a function that does nothing.
    pub callable_prototype: bool,
    /// The member exists only in a program whose text has its name.
    pub if_named: bool,
    pub attributes: Option<u8>,
    /// Its file is tagged `@sharedFile`.
    pub in_library: bool,
    pub name: Option<&'a str>,
    pub length: Option<u32>,
}

pub struct Documentation<'a> {
    /// By the offset of the token that their comment precedes.
    tags: FxHashMap<u32, Tags<'a>>,
    /// Every function of the file is `@shared`.
    shares_all: bool,
}

impl<'a> Documentation<'a> {
    pub fn of(program: &Program<'a>) -> Self {
        let mut all: FxHashMap<u32, Tags> = FxHashMap::default();
        let mut shares_all = false;
        for comment in program.comments.iter().filter(|comment| comment.is_jsdoc()) {
            let text = comment.content_span().source_text(program.source_text);
            let tags = all.entry(comment.attached_to).or_default();
            let mut words = text.split_whitespace();
            while let Some(word) = words.next() {
                match word {
                    "@enumerableStatics" => tags.enumerable_statics = true,
                    "@callable" => tags.callable = true,
                    "@root" => tags.root = true,
                    "@prototype" => tags.prototype = true,
                    "@enumerable" => tags.enumerable = true,
                    "@globals" => tags.globals = true,
                    "@shared" => tags.shared = true,
                    "@sharedFile" => shares_all = true,
                    "@anonymous" => tags.anonymous = true,
                    "@callablePrototype" => tags.callable_prototype = true,
                    "@ifNamed" => tags.if_named = true,
                    "@attributes" => {
                        tags.attributes = words.next().and_then(|bits| bits.parse().ok())
                    }
                    "@name" => tags.name = Some(words.next().unwrap_or_default()),
                    "@length" => tags.length = words.next().and_then(|count| count.parse().ok()),
                    _ => {}
                }
            }
        }
        Self { tags: all, shares_all }
    }

    pub fn tags(&self, span: Span) -> Tags<'a> {
        let tags = self.tags.get(&span.start).copied().unwrap_or_default();
        Tags { in_library: self.shares_all, ..tags }
    }
}
