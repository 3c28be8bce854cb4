//! How values move through a file, in no language's terms. Joined with those of the other files,
//! they tell which functions a call may reach. The order in which code runs plays no part.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// A variable or an expression, which holds a set of values.
pub type Node = u32;
/// An index of the file's names. 0 is the empty one.
pub type Name = u32;
pub type Nodes = SmallVec<[Node; 4]>;

/// For what holds nothing of interest, such as a number.
pub const NOTHING: Node = 0;
/// It holds the object whose members are the file's top-level names. Go has one for each package.
pub const MODULE: Node = 1;
/// What an import of the file gives.
pub const EXPORTED: Node = 2;
pub const FIRST_FREE_NODE: Node = 3;

/// The member that stands for all elements of a collection.
pub const ELEMENT: &str = "[]";
/// What comes before a property's name in that of the member that holds its getter or setter.
pub const GETTER: &str = "get ";
pub const SETTER: &str = "set ";

#[derive(Default, Serialize, Deserialize)]
pub struct Facts {
    /// End to end, to spare an allocation for each.
    pub names: String,
    pub name_ends: Vec<u32>,
    pub node_count: u32,
    /// What Go's package clause says.
    pub package: Name,
    /// The first stands for the file's top level.
    pub functions: Vec<Function>,
    pub steps: Vec<Step>,
    pub calls: Vec<Call>,
    pub joins: Vec<Vec<Part>>,
    pub declarations: Vec<Declaration>,
    pub plugin_folders: Vec<PluginFolder>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Function {
    /// With the names of the classes and functions around it.
    pub name: Name,
    pub signature: Name,
    /// Its first line, the one that names it, and its last.
    pub lines: [u32; 3],
    /// The index of the function around it.
    pub parent: u32,
    pub is_anonymous: bool,
    pub parameters: Vec<Parameter>,
    /// It takes the arguments that no parameter does.
    pub rest: Node,
    pub results: Nodes,
    /// It takes the value that the function is called on.
    pub receiver: Node,
    /// Called on its class, it takes an instance as its first argument.
    pub may_be_unbound: bool,
    /// It returns a function of its own, which calls what it was given.
    pub is_wrapper: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Parameter {
    pub name: Name,
    pub node: Node,
    /// The function calls it, or hands it on. So whoever passes a function may have it called.
    pub is_relayed: bool,
    /// It is the function's result, which then is that of the call's own argument.
    pub is_returned: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Step {
    pub action: Action,
    pub from: Node,
    pub to: Node,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Action {
    Copy,
    /// These seven need no `from`.
    Object(ObjectKind),
    Function(u32),
    /// Anything may be there, as in a parameter without a type.
    Unknown,
    /// Something that is none of the project's.
    Foreign,
    Import(Name),
    Text(Name),
    /// An index of the file's joins.
    Join(u32),
    Load(Name),
    /// The same where a getter may run. It has the index of the function that reads.
    Read(Name, u32),
    /// All members whose names start so.
    LoadAll(Name),
    /// These four change the objects in `to`.
    Store(Name),
    Write(Name, u32),
    /// It also hides what the object would inherit under that name.
    Define(Name),
    Inherit,
    /// An instance of each class.
    Instantiate,
    /// The same with their subclasses.
    InstantiateAny,
    /// A collection of this type of element. All of one type are taken for the same.
    Collect,
    /// A copy, unless the node holds a type that says by itself what the value is.
    Narrow(Node),
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum ObjectKind {
    Plain,
    /// Calling it makes an instance.
    Class,
    /// Calling it converts a value.
    Type,
    Interface,
    /// It stands for any function of a type. Its members `0`, `1` and so on are the results.
    Signature,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Call {
    /// The index of the function that makes it.
    pub function: u32,
    pub lines: [u32; 2],
    pub form: CallForm,
    /// The last name in what is called.
    pub name: Name,
    /// Without a `callee`, the member `name` of the `receiver` is called.
    pub callee: Node,
    pub receiver: Node,
    pub arguments: Nodes,
    pub keywords: Vec<(Name, Node)>,
    /// The elements of an argument that is spread.
    pub spread: Node,
    pub results: Nodes,
    /// It calls a parameter, so what it reaches depends on who called its function.
    pub is_relayed: bool,
    /// A bit for each of the first arguments that is such a parameter.
    pub relayed_arguments: u8,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum CallForm {
    #[default]
    Plain,
    New,
    /// The language or its library makes it, if there is anything to call.
    Implicit,
}

/// A piece of a text that is put together.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Part {
    Literal(Name),
    /// With the expression as it is written.
    Value(Node, Name),
}

/// A top-level variable, constant or type.
#[derive(Serialize, Deserialize)]
pub struct Declaration {
    pub name: Name,
    pub lines: [u32; 2],
}

/// A call that has the form of one which registers each file in a folder as a plugin.
#[derive(Serialize, Deserialize)]
pub struct PluginFolder {
    /// An index of the file's calls.
    pub call: u32,
    /// The strings in the code that names it, as one path.
    pub folder: Name,
    /// Each option with its value, if that is written as `true` or `false`.
    pub switches: Vec<(Name, Option<bool>)>,
}

impl Facts {
    /// As they are written.
    pub fn imports(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().filter_map(|step| match step.action {
            Action::Import(specifier) => Some(self.name(specifier)),
            _ => None,
        })
    }

    pub fn name(&self, name: Name) -> &str {
        let start = name
            .checked_sub(1)
            .map_or(0, |it| self.name_ends[it as usize]);
        &self.names[start as usize..self.name_ends[name as usize] as usize]
    }
}

impl Action {
    pub fn changes_objects(self) -> bool {
        matches!(
            self,
            Self::Store(_) | Self::Write(..) | Self::Define(_) | Self::Inherit
        )
    }
}
