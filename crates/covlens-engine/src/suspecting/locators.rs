//! Finds the locators that the user means.

use anyhow::{Context, Result, bail, ensure};
use covlens_analysis::suspects::{COMBINED, Formula, LOCATORS, Locator};

use super::SuspectsOptions;
use crate::settings::{FILE_NAME, Names, Settings};

pub struct Chosen {
    pub locators: Vec<Locator>,
    pub names: Vec<String>,
}

impl Chosen {
    pub fn weighs_clues(&self) -> bool {
        (self.locators.iter()).any(|it| matches!(it, Locator::Combined))
    }

    /// Only that one weighs mutants. `single-method` goes with any.
    pub fn turn_to_combined(&mut self) {
        let pairs = self.locators.drain(..).zip(self.names.drain(..));
        let kept = pairs.filter(|(it, _)| matches!(it, Locator::SingleMethod));
        (self.locators, self.names) = kept
            .chain([(Locator::Combined, COMBINED.to_owned())])
            .unzip();
    }
}

pub fn chosen(settings: &Settings, options: &SuspectsOptions) -> Result<Chosen> {
    let mut names = options.locators.clone();
    if names.is_empty() && options.formula.is_none() {
        names.extend_from_slice(settings.default_locator.as_ref().map_or(&[], Names::all));
        names.extend(names.is_empty().then(|| COMBINED.to_owned()));
    }
    let locators = names.iter().map(|name| named(settings, name.trim()));
    let mut locators = locators.collect::<Result<Vec<_>>>()?;
    if let Some(text) = &options.formula {
        let formula = Formula::parse(text).context("cannot use the formula")?;
        locators.push(Locator::Formula(formula));
        names.push(text.clone());
    }
    Ok(Chosen { locators, names })
}

fn named(settings: &Settings, name: &str) -> Result<Locator> {
    let is_it = |known: &str| known.eq_ignore_ascii_case(name);
    let built_in = LOCATORS.into_iter().find(|(known, _)| is_it(known));
    let own = (settings.locators.get_key_value(name))
        .or_else(|| settings.locators.iter().find(|(known, _)| is_it(known)));
    if let Some((name, text)) = own {
        let context = || format!("cannot use the locator `{name}` in {FILE_NAME}");
        ensure!(
            built_in.is_none(),
            "{}: a built-in one has that name",
            context()
        );
        return Ok(Locator::Formula(
            Formula::parse(text).with_context(context)?,
        ));
    }
    let Some((_, locator)) = built_in else {
        let mut known = LOCATORS.map(|(name, _)| name).to_vec();
        known.extend(settings.locators.keys().map(String::as_str));
        bail!(
            "there is no locator `{name}`; choose from {}",
            known.join(", ")
        );
    };
    Ok(locator)
}

/// The built-in ones and the user's own, each with its name.
pub fn all(settings: &Settings) -> Result<Vec<(String, Locator)>> {
    let built_in = LOCATORS.map(|(name, _)| name).into_iter();
    let names = built_in.chain(settings.locators.keys().map(String::as_str));
    (names.map(|name| Ok((name.to_owned(), named(settings, name)?)))).collect()
}
