//! Finds targets for the calls of methods on receivers into which nothing of the project flows.

use covlens_model::facts::{CallForm, NOTHING};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Edge, Flow, Kind, MOST_VALUES, ObjectId, Site, SiteId, Value};
use crate::program::{Dialect, FunctionId, Name};

/// A guess may let values flow that call for more.
const ROUNDS: usize = 3;
const MOST_NAMESAKES: usize = 6;

/// Those of strings, collections, promises, files and the like, in Python and JavaScript.
const USUAL_METHODS: &str = "add append apply at bind call catch charAt charCodeAt clear close concat copy count \
    decode delete discard emit encode end endsWith endswith entries every exec extend fill filter finally find \
    findIndex flat flatMap flush forEach format get group groups has hasOwnProperty includes index indexOf insert \
    isdigit items join json keys lastIndexOf log lower lstrip map match next on once padEnd padStart partition pop \
    push read reduce remove repeat replace replaceAll reverse rfind rpartition rsplit rstrip search send set setdefault shift \
    slice some sort splice split splitlines startsWith startswith status strip sub substr substring test text then toFixed \
    toLowerCase toString toUpperCase trim unshift update upper valueOf values write";

impl Flow<'_> {
    pub fn usual_methods() -> FxHashSet<&'static str> {
        USUAL_METHODS.split_whitespace().collect()
    }

    pub(super) fn guess(&mut self) {
        let usual = Self::usual_methods();
        let mut done = vec![false; self.sites.len()];
        for _ in 0..ROUNDS {
            let is_wanted = |id: &SiteId| {
                let site = self.site(*id);
                !done[*id as usize]
                    && self.lacks_targets(site)
                    && (site.place.unit.dialect == Dialect::Go
                        || !usual.contains(self.name(site.name)))
            };
            let sites = (0..self.sites.len() as SiteId)
                .into_par_iter()
                .filter(is_wanted)
                .collect::<Vec<_>>();
            if sites.is_empty() {
                return;
            }
            let owners = self.owners_of(sites.iter().map(|&it| self.site(it).name).collect());
            let mut implementers = FxHashMap::default();
            for id in sites {
                done[id as usize] = true;
                let owners = &owners[&self.site(id).name];
                match self.site(id).place.unit.dialect {
                    Dialect::Go => self.guess_by_interface(id, owners, &mut implementers),
                    _ => self.guess_by_name(id, owners),
                }
            }
            self.settle();
        }
    }

    fn lacks_targets(&self, site: &Site) -> bool {
        let mut receivers = self.values_of(site.receiver);
        let is_special =
            site.call.form == CallForm::Implicit && self.name(site.name).starts_with("__");
        // A library may hand back the project's objects, as a database's does. A name of several words
        // is unlikely to be its own too.
        let is_telling = |name: &str| {
            name.trim_matches('_')
                .chars()
                .skip(1)
                .any(|it| it == '_' || it.is_uppercase())
        };
        let may_be_handed_back = || {
            site.is_foreign
                && site.place.unit.dialect != Dialect::Go
                && is_telling(self.name(site.name))
        };
        let is_dark = || receivers.clone().next().is_none() || site.is_open || may_be_handed_back();
        site.call.callee == NOTHING
            && !is_special
            && ((site.targets.is_empty() && !site.is_making && is_dark())
                || receivers.any(|it| it == Value::Many))
    }

    /// By each of these names, the classes and objects that define it.
    fn owners_of(&self, names: FxHashSet<Name>) -> FxHashMap<Name, Vec<ObjectId>> {
        let mut owners: FxHashMap<Name, Vec<ObjectId>> =
            names.into_iter().map(|it| (it, Vec::new())).collect();
        for (&(object, name), member) in &self.members {
            if member.is_defined && !matches!(self.kind_of(object), Kind::Module | Kind::Interface)
            {
                owners
                    .get_mut(&name)
                    .into_iter()
                    .for_each(|it| it.push(object));
            }
        }
        owners.values_mut().for_each(|it| it.sort_unstable());
        owners
    }

    fn guess_by_name(&mut self, id: SiteId, owners: &[ObjectId]) {
        if owners.len() > MOST_VALUES {
            return;
        }
        let (name, own) = (self.site(id).name, self.site(id).place.unit);
        let methods = owners
            .iter()
            .filter(|&&it| !self.site(id).is_foreign || self.kind_of(it) == Kind::Class)
            .flat_map(|&it| self.values_of(self.members[&(it, name)].node));
        let is_in_reach = |function: &FunctionId| {
            let unit = self.program.function(*function).0.unit;
            unit.dialect == own.dialect && (own.is_test || !unit.is_test)
        };
        let methods = Vec::from_iter(
            methods
                .filter_map(|it| self.as_function(it))
                .filter(is_in_reach),
        );
        if methods.len() <= MOST_NAMESAKES {
            self.sites[id as usize].is_guessed = self.site(id).targets.is_empty();
            methods.into_iter().for_each(|it| self.bind(id, it, false));
        }
    }

    /// Takes all types that have the methods of the receiver's interface.
    fn guess_by_interface(
        &mut self,
        id: SiteId,
        owners: &[ObjectId],
        known: &mut FxHashMap<(ObjectId, Name), Vec<ObjectId>>,
    ) {
        let (name, receiver) = (self.site(id).name, self.site(id).receiver);
        let interfaces = self
            .values_of(receiver)
            .filter_map(Value::object)
            .filter(|&it| self.kind_of(it) == Kind::Interface);
        let with_method = interfaces.filter_map(|it| {
            Some(self.method_names(it))
                .filter(|names| names.contains(self.name(name)))
                .map(|names| (it, names))
        });
        // Its declared type is among the first values that a node gets.
        let Some((interface, wanted)) = with_method.into_iter().next() else {
            return;
        };
        let implementers = known.entry((interface, name)).or_insert_with(|| {
            let implements = |class: &ObjectId| {
                self.takes_arguments_of(id, *class) && wanted.is_subset(&self.method_names(*class))
            };
            owners
                .iter()
                .copied()
                .filter(implements)
                .take(MOST_VALUES + 1)
                .collect()
        });
        for &class in implementers
            .iter()
            .filter(|_| implementers.len() <= MOST_VALUES)
        {
            let instance = self.id_of(Value::Instance(class));
            self.deliveries.push((Edge::Send(id), instance));
        }
    }

    fn takes_arguments_of(&self, id: SiteId, class: ObjectId) -> bool {
        let site = self.site(id);
        let values = self.values_of(self.members[&(class, site.name)].node);
        values.filter_map(|it| self.as_function(it)).any(|it| {
            let (place, method) = self.program.function(it);
            let count = method.parameters.len();
            // One call may give all the arguments of another.
            let may_be_spread = site.call.arguments.len() == 1 && count > 1;
            count == site.call.arguments.len()
                || may_be_spread
                || place.name(method.signature).contains("...")
        })
    }

    fn method_names(&self, class: ObjectId) -> FxHashSet<&str> {
        let members = self
            .lineage(class)
            .into_iter()
            .flat_map(|it| self.members_of(it));
        members
            .filter(|it| it.1.is_defined)
            .map(|it| it.0)
            .collect()
    }
}
