//! Names that no shell, path, address or option parser can take for anything else.

use std::fmt;

use serde::{Deserialize, Serialize};

const LONGEST_NAME: usize = 200;
const ARCHIVE_ENDINGS: [&str; 5] = [".tar.gz", ".tgz", ".tar.bz2", ".tbz", ".zip"];

/// cpanm would take a module such as `git::x` for an address.
const SCHEMES: [&str; 6] = ["cpan:", "file:", "ftp:", "git:", "http:", "https:"];

macro_rules! checked_name {
    ($(#[$meaning:meta])* $name:ident, $is_valid:ident, $example:literal) => {
        $(#[$meaning])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(try_from = "String")]
        pub struct $name(String);

        impl $name {
            pub fn parse(text: &str) -> Option<Self> {
                (text.len() <= LONGEST_NAME && $is_valid(text)).then(|| Self(text.to_owned()))
            }

            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl TryFrom<String> for $name {
            type Error = &'static str;

            fn try_from(text: String) -> Result<Self, Self::Error> {
                Self::parse(&text).ok_or(concat!("give a name such as ", $example))
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str(&self.0)
            }
        }
    };
}

checked_name!(DistName, is_file_name, "Foo-Bar");
checked_name!(ModuleName, is_module, "Foo::Bar");
checked_name!(LocaleName, is_locale, "de_DE.UTF-8");
checked_name! {
    /// A report's id.
    Guid, is_guid, "0a1b2c3d-0000-11f0-8000-0123456789ab"
}
checked_name! {
    /// A release's file on CPAN.
    Archive, is_archive, "AUTHOR/Foo-Bar-1.23.tar.gz"
}

impl DistName {
    /// Takes `Foo::Bar` for `Foo-Bar`.
    pub fn of_dist_or_module(text: &str) -> Option<Self> {
        Self::parse(&text.replace("::", "-"))
    }

    pub fn main_module(&self) -> Option<ModuleName> {
        ModuleName::parse(&self.0.replace('-', "::"))
    }
}

/// Letters, digits and `_`, and after the first also the `others`.
fn is_word(text: &str, others: &str) -> bool {
    let is_plain = |it: char| it.is_ascii_alphanumeric() || it == '_';
    text.starts_with(is_plain) && text.chars().all(|it| is_plain(it) || others.contains(it))
}

fn is_file_name(text: &str) -> bool {
    is_word(text, "-.+")
}

fn is_module(text: &str) -> bool {
    text.split("::").all(|part| is_word(part, ""))
        && !text.starts_with(|it: char| it.is_ascii_digit())
        && !SCHEMES.iter().any(|scheme| text.starts_with(scheme))
}

fn is_guid(text: &str) -> bool {
    is_word(text, "-")
}

fn is_archive(text: &str) -> bool {
    let Some((author, path)) = text.split_once('/') else {
        return false;
    };
    is_word(author, "-")
        && author == author.to_uppercase()
        && path.split('/').all(is_file_name)
        && ARCHIVE_ENDINGS.iter().any(|ending| path.ends_with(ending))
}

fn is_locale(text: &str) -> bool {
    is_word(text, "-.@:")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_passes_that_reads_as_an_option_a_path_an_address_or_code() {
        let hostile = [
            "",
            "--sudo",
            "..",
            "../x",
            "/etc/x.zip",
            "a b",
            "a\nb",
            "a\n",
            "$(id)",
            "a;b",
            "a'b",
            "a?b",
            "a%2fb",
            "https://x/y.zip",
            "A/../b.zip",
            "é",
        ];
        for text in hostile {
            assert_eq!(DistName::parse(text), None);
            assert_eq!(ModuleName::parse(text), None);
            assert_eq!(Guid::parse(text), None);
            assert_eq!(Archive::parse(text), None);
            assert_eq!(LocaleName::parse(text), None);
        }
        for text in ["git::x", "http::x", "Foo.pm", "x.git", "Foo:Bar", "Foo::"] {
            assert_eq!(ModuleName::parse(text), None);
        }
    }

    #[test]
    fn real_names_pass() {
        assert!(DistName::parse("Text-Tabs+Wrap").is_some());
        assert!(ModuleName::parse("Encode::ISO::2022_JP").is_some());
        assert!(ModuleName::parse("File::Spec").is_some());
        assert!(Archive::parse("AB-1/modules/Foo-v1.2.3-TRIAL.tar.gz").is_some());
        assert!(LocaleName::parse("de_DE.ISO8859-15@euro").is_some());
    }
}
