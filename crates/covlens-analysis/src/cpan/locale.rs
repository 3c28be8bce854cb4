//! What about a locale may break a test.

use covlens_model::cpan::{LOCALE_VARIABLES, Locale};

const DEFAULT: &str = "C";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LocaleTrait {
    /// With other messages, decimal marks and month names than most authors see.
    NotEnglish,
    Language(String),
    /// One that differs from others of its language, such as `de_CH`.
    Territory(String),
    NotUtf8,
    Utf8,
    /// `C` or `POSIX`, or none.
    Plain,
    NotPlain,
}

impl LocaleTrait {
    pub fn all_of(locale: &Locale) -> Vec<Self> {
        let mut traits = Vec::new();
        for territory in names_in_effect(locale).filter_map(territory_of) {
            let language = territory.split('_').next().unwrap_or_default();
            if language != "en" {
                traits.push(Self::NotEnglish);
            }
            traits.push(Self::Language(language.to_owned()));
            traits.push(Self::Territory(territory.to_owned()));
        }
        traits.push(match traits.is_empty() {
            true => Self::Plain,
            false => Self::NotPlain,
        });
        let characters = in_effect(locale, "LC_CTYPE").to_lowercase();
        traits.push(match characters.replace('-', "").contains("utf8") {
            true => Self::Utf8,
            false => Self::NotUtf8,
        });
        traits.sort();
        traits.dedup();
        traits
    }
}

/// Such as `de_DE.UTF-8`, or `C, de_DE` where the categories differ.
pub fn locale_name(locale: &Locale) -> String {
    let mut names = Vec::from_iter(names_in_effect(locale));
    names.sort_unstable();
    names.dedup();
    names.join(", ")
}

fn names_in_effect(locale: &Locale) -> impl Iterator<Item = &str> {
    let is_category = |it: &&str| it.starts_with("LC_") && *it != "LC_ALL";
    let categories = LOCALE_VARIABLES.into_iter().filter(is_category);
    categories.map(|category| in_effect(locale, category))
}

fn in_effect<'a>(locale: &'a Locale, category: &str) -> &'a str {
    let by_precedence = ["LC_ALL", category, "LANG"];
    let name = by_precedence.iter().find_map(|it| locale.get(*it));
    name.map_or(DEFAULT, |it| it.as_str())
}

/// `de_DE` of `de_DE.UTF-8`. Names such as `C`, `POSIX` and macOS's `UTF-8` have none.
fn territory_of(name: &str) -> Option<&str> {
    let territory = name.split(['.', '@']).next()?;
    let has_language = territory.starts_with(|it: char| it.is_ascii_lowercase());
    has_language.then_some(territory)
}
