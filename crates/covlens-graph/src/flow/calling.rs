//! What calling each kind of value does.

use covlens_model::facts::{Call, CallForm, NOTHING, Parameter};
use smallvec::SmallVec;

use super::values::FOREIGN;
use super::{Edge, Flow, Kind, ObjectId, Value, ValueId};
use crate::program::{Dialect, FunctionId, Name, Node, Place};

pub type SiteId = u32;

const POSITIONS: [&str; 4] = ["0", "1", "2", "3"];

pub struct Site<'a> {
    pub place: Place<'a>,
    pub call: &'a Call,
    pub caller: FunctionId,
    pub name: Name,
    pub receiver: Node,
    pub targets: SmallVec<[Target; 1]>,
    /// It may call something that is none of the project's.
    pub is_foreign: bool,
    /// It may call more than its targets, or other ones in another program.
    pub is_open: bool,
    /// It makes an instance or converts a value, which may need no function.
    pub is_making: bool,
    pub is_guessed: bool,
}

#[derive(Clone, Copy)]
pub struct Target {
    pub function: FunctionId,
    /// The first argument is its receiver.
    is_unbound: bool,
    /// It is not what is called, but runs for that, as a constructor does.
    pub is_instead: bool,
}

impl<'a> Site<'a> {
    pub fn new(place: Place<'a>, call: &'a Call, name: Name) -> Self {
        Self {
            place,
            call,
            caller: place.function(call.function),
            name,
            receiver: place.node(call.receiver),
            targets: SmallVec::new(),
            is_foreign: false,
            is_open: false,
            is_making: false,
            is_guessed: false,
        }
    }

    pub fn argument(&self, position: usize) -> Node {
        self.call
            .arguments
            .get(position)
            .map_or(NOTHING, |&it| self.place.node(it))
    }

    pub fn arguments(&self) -> impl Iterator<Item = Node> + use<'a> {
        let place = self.place;
        self.call.arguments.iter().map(move |&it| place.node(it))
    }

    pub fn keywords(&self) -> impl Iterator<Item = (&'a str, Node)> + use<'a> {
        let place = self.place;
        self.call
            .keywords
            .iter()
            .map(move |&(name, node)| (place.name(name), place.node(node)))
    }

    pub fn keyword(&self, name: &str) -> Node {
        self.keywords()
            .find(|it| it.0 == name)
            .map_or(NOTHING, |it| it.1)
    }

    pub fn result(&self) -> Node {
        self.call
            .results
            .first()
            .map_or(NOTHING, |&it| self.place.node(it))
    }
}

impl<'a> Flow<'a> {
    pub(super) fn add_site(&mut self, site: Site<'a>) {
        let (id, callee, receiver) = (
            self.sites.len() as SiteId,
            site.place.node(site.call.callee),
            site.receiver,
        );
        if self.name(site.name) == "ServeHTTP" && !site.place.unit.is_test {
            self.copy(site.argument(0), self.response_writers);
        }
        self.sites.push(site);
        self.add_if_new_client(id, false);
        match callee {
            NOTHING => self.connect(receiver, Edge::Send(id)),
            _ => self.connect(callee, Edge::Call(id)),
        }
    }

    pub fn site(&self, id: SiteId) -> &Site<'a> {
        &self.sites[id as usize]
    }

    pub(super) fn call(&mut self, id: SiteId, callee: ValueId) {
        let (result, form) = (self.site(id).result(), self.site(id).call.form);
        match (
            self.value(callee),
            self.value(callee).object().map(|it| self.kind_of(it)),
        ) {
            (Value::Object(object), Some(Kind::Function(function))) => {
                self.bind(id, function, false);
                if form == CallForm::New {
                    let (instance, (place, function)) = (
                        self.id_of(Value::Instance(object)),
                        self.program.function(function),
                    );
                    self.add(result, instance);
                    self.add(place.node(function.receiver), instance);
                }
            }
            (Value::Object(class), Some(Kind::Class)) => self.construct(id, class),
            (Value::Object(_), Some(Kind::Type | Kind::Interface)) => {
                self.sites[id as usize].is_making = true;
                self.instantiate(callee, result);
                let argument = self.site(id).argument(0);
                match self.says_little(callee) {
                    true => self.copy(argument, result),
                    false => self.connect(argument, Edge::Pass(result)),
                }
            }
            (_, Some(Kind::Signature)) => self.take_declared_results(id, callee),
            (Value::Instance(object), _) => self.call_instance(id, object),
            (Value::Object(_), _) => {}
            (Value::Unknown | Value::Many, _) => {
                self.sites[id as usize].is_open = true;
                self.add(result, callee);
            }
            (Value::Foreign, _) => self.call_foreign(id),
            (Value::Handle(_) | Value::Method(..), _) => self.call_library(id, callee),
        }
    }

    fn take_declared_results(&mut self, id: SiteId, signature: ValueId) {
        self.sites[id as usize].is_open = true;
        let (place, call) = (self.site(id).place, self.site(id).call);
        for (&result, position) in call
            .results
            .iter()
            .zip(POSITIONS)
            .filter(|it| *it.0 != NOTHING)
        {
            let name = self.names.id(position);
            self.load(signature, name, Edge::Copy(place.node(result)));
        }
    }

    fn call_instance(&mut self, id: SiteId, class: ObjectId) {
        let instance = self.id_of(Value::Instance(class));
        match self.site(id).place.unit.dialect {
            Dialect::Python => {
                let name = self.names.id("__call__");
                self.load(instance, name, Edge::CallInstead(id));
            }
            // A named function type has the results of its signature.
            Dialect::Go => self.take_declared_results(id, instance),
            Dialect::JavaScript => {}
        }
    }

    fn construct(&mut self, id: SiteId, class: ObjectId) {
        self.sites[id as usize].is_making = true;
        let instance = self.id_of(Value::Instance(class));
        self.add(self.site(id).result(), instance);
        let constructors: &[&str] = match self.site(id).place.unit.dialect {
            Dialect::Python => &["__init__", "__new__", "__post_init__"],
            _ => &["constructor"],
        };
        for constructor in constructors {
            let name = self.names.id(constructor);
            self.load(instance, name, Edge::CallInstead(id));
        }
        // As a data class does.
        for (keyword, node) in self.site(id).keywords() {
            let name = self.names.id(keyword);
            self.store(instance, name, node, false);
        }
    }

    pub(super) fn call_instead(&mut self, id: SiteId, callee: ValueId) {
        match self.as_function(self.value(callee)) {
            Some(function) => self.bind(id, function, true),
            None if callee == FOREIGN && !self.site(id).is_making => {
                self.sites[id as usize].is_foreign = true
            }
            None => {}
        }
    }

    /// It may be a wrapper, so its result may be any function that it is given.
    pub(super) fn call_foreign(&mut self, id: SiteId) {
        if std::mem::replace(&mut self.sites[id as usize].is_foreign, true) {
            return;
        }
        self.add_if_new_client(id, true);
        let (place, call) = (self.site(id).place, self.site(id).call);
        call.results
            .iter()
            .for_each(|&it| self.add(place.node(it), FOREIGN));
        self.pass_arguments_to_result(id);
    }

    fn pass_arguments_to_result(&mut self, id: SiteId) {
        let result = self.site(id).result();
        for argument in self.site(id).arguments().filter(|_| result != NOTHING) {
            self.connect(argument, Edge::Pass(result));
        }
    }

    pub(super) fn bind(&mut self, id: SiteId, function: FunctionId, is_instead: bool) {
        if self
            .site(id)
            .targets
            .iter()
            .any(|it| it.function == function)
        {
            return;
        }
        let (place, callee) = self.program.function(function);
        let (site_place, call, receiver) = (
            self.site(id).place,
            self.site(id).call,
            self.site(id).receiver,
        );
        let is_class = |it: Value| matches!(it, Value::Object(id) if matches!(self.kind_of(id), Kind::Class | Kind::Type));
        let is_on_class = || {
            self.values_of(receiver).any(is_class)
                && !self
                    .values_of(receiver)
                    .any(|it| matches!(it, Value::Instance(_)))
        };
        let target = Target {
            function,
            is_unbound: callee.may_be_unbound && !is_instead && is_on_class(),
            is_instead,
        };
        self.sites[id as usize].targets.push(target);

        let result = self.site(id).result();
        // Go's types say enough. What its tests put together would only add calls that no program makes.
        let takes_arguments =
            place.unit.dialect != Dialect::Go || place.unit.is_test || !site_place.unit.is_test;
        for (argument, parameter) in self.bindings(id, target) {
            if takes_arguments {
                self.copy(
                    argument,
                    place.node(parameter.map_or(callee.rest, |it| it.node)),
                );
            }
            match parameter {
                Some(it) if it.is_returned => self.copy(argument, result),
                Some(it) if it.is_relayed && callee.is_wrapper && result != NOTHING => {
                    self.connect(argument, Edge::Pass(result))
                }
                _ => {}
            }
        }
        if takes_arguments {
            self.copy(site_place.node(call.spread), place.node(callee.rest));
        }
        match place.unit.dialect {
            _ if callee.receiver == NOTHING || is_instead => {}
            Dialect::Go => self.connect(receiver, Edge::Pass(place.node(callee.receiver))),
            _ => self.copy(receiver, place.node(callee.receiver)),
        }
        for (&from, &to) in callee.results.iter().zip(&call.results) {
            self.copy(place.node(from), site_place.node(to));
        }
    }

    /// Each argument with the parameter that takes it, if one does.
    pub fn bindings(
        &self,
        id: SiteId,
        target: Target,
    ) -> impl Iterator<Item = (Node, Option<&'a Parameter>)> + use<'a> {
        let (site, (place, callee)) = (self.site(id), self.program.function(target.function));
        let arguments = site.arguments().skip(target.is_unbound.into());
        let by_position = arguments
            .enumerate()
            .map(|(index, node)| (node, callee.parameters.get(index)));
        let by_name = site.keywords().filter_map(move |(name, node)| {
            Some((
                node,
                Some(
                    callee
                        .parameters
                        .iter()
                        .find(|it| place.name(it.name) == name)?,
                ),
            ))
        });
        by_position.chain(by_name)
    }
}
