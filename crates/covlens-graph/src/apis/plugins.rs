//! Where the plugins that `@fastify/autoload` finds are mounted.

use covlens_model::facts::EXPORTED;

use super::Apis;
use super::routers::{Routers, is_in_shared_plugin, prefix_in, routers_in};
use super::texts::Texts;
use crate::flow::{Autoload, Flow, Framework, Handle, Plugin, Role};

pub fn mount(flow: &Flow, texts: &Texts, routers: &mut Routers, apis: &mut Apis) {
    let in_servers = |it: &&Autoload| !flow.site(it.site).place.unit.is_test;
    for load in flow.autoloads.iter().filter(in_servers) {
        let site = flow.site(load.site);
        if load.plugins.is_empty() {
            apis.leave_unresolved(flow, site, "the folder of these plugins is not known");
        } else if load.switch("dirNameRoutePrefix") == Some(None) {
            apis.leave_unresolved(flow, site, "the prefixes of these plugins are computed");
        }
        let mut parents = routers_in(flow, site.receiver);
        parents.retain(|it| it.site.is_some_and(|it| !flow.site(it).place.unit.is_test));
        parents.extend(parents.is_empty().then_some(Handle {
            role: Role::Router(Framework::Fastify),
            site: None,
        }));
        for plugin in &load.plugins {
            let prefix = prefix_of(flow, texts, load, plugin);
            for &parent in &parents {
                routers.mount_all(&[plugin.router], (parent, load.site), prefix.clone(), &[]);
            }
            for hooks in load.plugins.iter().filter(|it| guards(load, it, plugin)) {
                routers.share_middleware(hooks.router, plugin.router);
            }
        }
    }
}

fn guards(load: &Autoload, hooks: &Plugin, plugin: &Plugin) -> bool {
    let rest = plugin.folder.strip_prefix(hooks.folder);
    let reaches = |it: &str| it.is_empty() || (it.starts_with('/') && load.is_on("cascadeHooks"));
    load.is_on("autoHooks") && hooks.is_hooks && !plugin.is_hooks && rest.is_some_and(reaches)
}

fn prefix_of(flow: &Flow, texts: &Texts, load: &Autoload, plugin: &Plugin) -> Option<String> {
    if is_in_shared_plugin(plugin.place) {
        return None;
    }
    let exported = |name: &str| {
        let nodes = flow.members_named(plugin.place.node(EXPORTED), name);
        prefix_in(texts, load.site, &nodes)
    };
    let options = flow.members_named(flow.site(load.site).argument(1), "options");
    let common = Vec::from_iter(
        options
            .iter()
            .flat_map(|&it| flow.members_named(it, "prefix")),
    );
    let common = prefix_in(texts, load.site, &common).unwrap_or_default();
    let folder = match load.switch("dirNameRoutePrefix") {
        Some(Some(false)) => "",
        _ => plugin.folder,
    };
    let own = match exported("autoPrefix") {
        Some(own) if load.is_on("appendAutoPrefix") => format!("{folder}/{own}"),
        Some(own) => own,
        None => folder.to_owned(),
    };
    let whole = exported("prefixOverride").unwrap_or(format!("{common}{own}"));
    Some(match load.is_on("routeParams") {
        true if whole.contains("__") => whole.replace("__", ":"),
        true => whole.replace("/_", "/:"),
        false => whole,
    })
}
