//! What a node may hold.

use super::{Flow, Handle, Kind, ObjectId};
use crate::program::{FunctionId, Name};

pub type ValueId = u32;

pub const UNKNOWN: ValueId = 0;
pub const FOREIGN: ValueId = 1;
pub const MANY: ValueId = 2;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Value {
    Unknown,
    Foreign,
    /// More than are kept apart.
    Many,
    /// Also a function, a class or a module.
    Object(ObjectId),
    /// It shares its members with its class.
    Instance(ObjectId),
    Handle(Handle),
    Method(Handle, Name),
}

impl Value {
    pub fn object(self) -> Option<ObjectId> {
        match self {
            Self::Object(id) | Self::Instance(id) => Some(id),
            _ => None,
        }
    }
}

impl Flow<'_> {
    pub(super) fn id_of(&mut self, value: Value) -> ValueId {
        match value {
            Value::Unknown => UNKNOWN,
            Value::Foreign => FOREIGN,
            Value::Many => MANY,
            Value::Object(id) => self.objects[id as usize].value,
            Value::Instance(id) => self.objects[id as usize].value + 1,
            _ => *self.known_values.entry(value).or_insert_with(|| {
                self.values.push(value);
                self.values.len() as ValueId - 1
            }),
        }
    }

    pub fn as_function(&self, value: Value) -> Option<FunctionId> {
        match (value, self.kind_of(value.object()?)) {
            (Value::Object(_), Kind::Function(function)) => Some(function),
            _ => None,
        }
    }

    /// Such are what a wrapper is given, and still stands for.
    pub(super) fn can_be_served(&self, id: ValueId) -> bool {
        match self.value(id) {
            Value::Handle(_) | Value::Method(..) => true,
            Value::Instance(class) => self.defines(class, "ServeHTTP"),
            other => self.as_function(other).is_some(),
        }
    }

    /// Whether a value of this type may be of many others.
    pub(super) fn says_little(&self, class: ValueId) -> bool {
        let kind = self.value(class).object().map(|it| self.kind_of(it));
        kind.is_none_or(|it| it == Kind::Interface)
    }
}
