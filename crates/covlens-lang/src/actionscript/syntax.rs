//! What the parsers find. Of an expression they keep only the places that can take a probe.

use std::ops::Range;

/// Of the file, also for code that stands within MXML.
pub type Bytes = Range<u32>;

pub struct Fault {
    pub offset: u32,
    pub reason: String,
}

#[derive(Default)]
pub struct File {
    pub statements: Vec<Statement>,
    /// In the order of the text, as are the comments.
    pub tokens: Vec<Token>,
    pub comments: Vec<Bytes>,
    /// What is left of MXML without its code and comments.
    pub markup: Vec<Bytes>,
    pub companions: Vec<Companion>,
    pub skipped: Vec<Fault>,
    pub is_application: bool,
}

#[derive(Clone)]
pub struct Token {
    pub kind: TokenKind,
    pub bytes: Bytes,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    /// A number, a string, a pattern, or a whole literal of XML.
    Literal,
    Mark,
    End,
}

pub struct Statement {
    /// With its metadata and labels.
    pub bytes: Bytes,
    /// Without its metadata, and up to its first block.
    pub head: Bytes,
    pub labels: Vec<String>,
    /// A constant such as `CONFIG::debug` says whether it is compiled.
    pub is_conditional: bool,
    pub kind: Kind,
    /// Those in its head.
    pub finds: Vec<Find>,
}

pub enum Kind {
    /// It does nothing where it stands.
    Directive,
    Import,
    /// It only names a class, so that the compiler links it.
    Mention,
    Plain,
    Break(Option<String>),
    Variables(Variables),
    Block(Block),
    Package(String, Block),
    Class(Class),
    Function(Function),
    If(Test, Box<Statement>, Option<Box<Statement>>),
    Loop(Loop, Box<Statement>),
    Switch(Bytes, Vec<Case>),
    Try(Vec<Block>),
    With(Box<Statement>),
    /// An expression in braces within MXML. One that has to stay as it is has an index of `companions`.
    Binding(Option<usize>),
}

/// The place for a binding of our own, which is evaluated when the others of its class first are.
pub struct Companion {
    /// The `>` or `/>` that it replaces.
    pub bytes: Bytes,
    /// With the prefix of the language's namespace.
    pub tag: String,
    /// The end tag that its parent then needs, if any.
    pub closing: String,
}

/// `None` if the compiler may work it out, and drop the code that it rules out.
pub type Test = Option<Bytes>;

pub enum Loop {
    While(Test),
    DoWhile(Test),
    /// With the collection.
    Over(Bytes),
}

pub struct Block {
    /// Without its braces.
    pub bytes: Bytes,
    pub statements: Vec<Statement>,
}

pub struct Case {
    pub start: u32,
    pub is_default: bool,
    pub body: Block,
}

pub struct Class {
    pub name: String,
    /// The compiler makes accessors for all its public variables.
    pub is_bindable: bool,
    pub body: Block,
}

pub struct Function {
    /// That of an accessor ends in `/get` or `/set`.
    pub name: Option<String>,
    pub bytes: Bytes,
    pub name_offset: u32,
    pub body: Block,
}

pub struct Variables {
    pub prefix: Prefix,
    pub is_constant: bool,
    /// That of `var` or `const`.
    pub keyword_offset: u32,
    pub declared: Vec<Variable>,
}

pub struct Variable {
    pub name: String,
    pub name_bytes: Bytes,
    /// With its colon.
    pub annotation: String,
    pub has_value: bool,
}

/// What stands before a definition.
#[derive(Default)]
pub struct Prefix {
    pub metadata: Vec<Metadata>,
    /// Such as `public` or `static`.
    pub attributes: Vec<String>,
}

pub struct Metadata {
    pub name: String,
    pub has_arguments: bool,
}

pub enum Find {
    /// A variable's name and type, which hold for its whole function.
    Declaration(String),
    Operand(Bytes),
    /// The test of a `?:`.
    Choice(Test),
    /// A short-circuit operator or a `catch`, which adds to the complexity and is no decision.
    Fork,
    Function(Function),
}

impl Fault {
    pub fn at(offset: usize, reason: impl Into<String>) -> Self {
        Self {
            offset: offset as u32,
            reason: reason.into(),
        }
    }
}

impl Prefix {
    /// With an event's name, the class dispatches it by itself.
    pub fn asks_for_accessors(&self) -> bool {
        let mut tags = self.metadata.iter();
        tags.any(|it| it.name == "Bindable" && !it.has_arguments)
    }
}

impl Statement {
    pub fn new(bytes: Bytes, kind: Kind) -> Self {
        Self {
            head: bytes.clone(),
            bytes,
            labels: Vec::new(),
            is_conditional: false,
            kind,
            finds: Vec::new(),
        }
    }

    /// Calls `visit` with the bytes and statements of each of its blocks, and the function whose body that is.
    pub fn for_each_block<'s>(
        &'s self,
        mut visit: impl FnMut(&Bytes, &'s [Statement], Option<&Function>),
    ) {
        for find in &self.finds {
            if let Find::Function(it) = find {
                visit(&it.body.bytes, &it.body.statements, Some(it));
            }
        }
        let mut block = |it: &'s Block| visit(&it.bytes, &it.statements, None);
        let bodies = match &self.kind {
            Kind::Block(it) | Kind::Package(_, it) => return block(it),
            Kind::Class(it) => return block(&it.body),
            Kind::Try(all) => return all.iter().for_each(block),
            Kind::Switch(_, cases) => return cases.iter().for_each(|it| block(&it.body)),
            Kind::Function(it) => return visit(&it.body.bytes, &it.body.statements, Some(it)),
            Kind::If(_, then, otherwise) => [Some(then), otherwise.as_ref()],
            Kind::Loop(_, body) | Kind::With(body) => [Some(body), None],
            _ => return,
        };
        for body in bodies.into_iter().flatten() {
            match &body.kind {
                Kind::Block(it) if body.is_bare() => visit(&it.bytes, &it.statements, None),
                _ => visit(&body.bytes, std::slice::from_ref(body), None),
            }
        }
    }

    fn is_bare(&self) -> bool {
        self.labels.is_empty() && !self.is_conditional
    }
}

pub fn text_at<'t>(text: &'t [u8], bytes: &Bytes) -> &'t [u8] {
    &text[bytes.start as usize..bytes.end as usize]
}
