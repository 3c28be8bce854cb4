//! The plugins that `@fastify/autoload` finds in a folder. Each is given a router of its own.

use covlens_model::facts::{EXPORTED, PluginFolder};
use rustc_hash::FxHashSet;

use super::{Edge, Flow, Framework, Handle, Role, Site, SiteId, Value};
use crate::program::{Dialect, Place, folders_above, joined};

const PACKAGES: [&str; 2] = ["@fastify/autoload", "fastify-autoload"];

pub struct Autoload<'a> {
    pub site: SiteId,
    options: &'a PluginFolder,
    place: Place<'a>,
    /// Empty if the folder is not found.
    pub plugins: Vec<Plugin<'a>>,
}

pub struct Plugin<'a> {
    pub place: Place<'a>,
    pub router: Handle,
    /// Its folder below the one that is loaded, with a slash before each name.
    pub folder: &'a str,
    pub is_hooks: bool,
}

impl Autoload<'_> {
    /// `None` if the option is not given, and `Some(None)` if it is no plain `true` or `false`.
    pub fn switch(&self, name: &str) -> Option<Option<bool>> {
        let mut switches = self.options.switches.iter();
        Some(switches.find(|it| self.place.name(it.0) == name)?.1)
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.switch(name) == Some(Some(true))
    }
}

fn stem_of(place: &Place) -> String {
    let name = place.unit.path.file_name();
    let stem = name.rsplit_once('.').map_or(name, |it| it.0);
    stem.to_ascii_lowercase()
}

fn is_hooks(place: &Place) -> bool {
    let stem = stem_of(place);
    matches!(
        stem.trim_start_matches(['.', '_']),
        "autohooks" | "auto_hooks"
    )
}

impl<'a> Flow<'a> {
    pub(super) fn load_plugin_folders(&mut self, place: Place<'a>) {
        let facts = &*place.unit.facts;
        if facts.plugin_folders.is_empty() || !facts.imports().any(|it| PACKAGES.contains(&it)) {
            return;
        }
        for options in &facts.plugin_folders {
            let site = self.add_site_of_plugin(place, options);
            let found = self.scripts_in(place, place.name(options.folder));
            let plugins = found.into_iter().map(|(script, folder)| {
                let router = Handle {
                    role: Role::Router(Framework::Fastify),
                    site: Some(self.add_site_of_plugin(place, options)),
                };
                self.hand_to_export(script, router);
                Plugin {
                    place: script,
                    router,
                    folder,
                    is_hooks: is_hooks(&script),
                }
            });
            let plugins = plugins.collect();
            self.autoloads.push(Autoload {
                site,
                options,
                place,
                plugins,
            });
        }
    }

    /// It calls nothing, and only tells one router from another.
    fn add_site_of_plugin(&mut self, place: Place<'a>, options: &PluginFolder) -> SiteId {
        let call = &place.unit.facts.calls[options.call as usize];
        let name = self.global_name(place, call.name);
        self.sites.push(Site {
            is_making: true,
            ..Site::new(place, call, name)
        });
        self.sites.len() as SiteId - 1
    }

    fn hand_to_export(&mut self, script: Place<'a>, router: Handle) {
        let (plugin, default) = (self.new_node(), self.names.id("default"));
        self.copy(script.node(EXPORTED), plugin);
        self.connect(script.node(EXPORTED), Edge::Load(default, plugin));
        let router = self.id_of(Value::Handle(router));
        self.connect(plugin, Edge::Supply(router));
    }

    /// The path may start at the file's own folder, or at one above, from which the server is run.
    fn scripts_in(&self, place: Place<'a>, path: &str) -> Vec<(Place<'a>, &'a str)> {
        let below = |start: &str| {
            let top = joined(start, path).filter(|it| !it.is_empty() && !path.is_empty())?;
            let scripts = self.program.places().filter_map(|it| {
                let folder = it.unit.path.folder().strip_prefix(&top)?;
                let is_script = it.unit.dialect == Dialect::JavaScript && !it.unit.is_test;
                (is_script && (folder.is_empty() || folder.starts_with('/')))
                    .then_some((it, folder))
            });
            Some(Vec::from_iter(scripts)).filter(|it| !it.is_empty())
        };
        let found = folders_above(place.unit.path.as_str()).find_map(below);
        let mut scripts = found.unwrap_or_default();
        let indexes = scripts.iter().filter(|it| stem_of(&it.0) == "index");
        let with_index = FxHashSet::from_iter(indexes.map(|it| it.1));
        scripts.retain(|(it, folder)| {
            !with_index.contains(folder) || stem_of(it) == "index" || is_hooks(it)
        });
        scripts
    }
}
