//! What a tester's machine may have in common with others.

use std::mem::discriminant;

use covlens_model::cpan::{Entry, Installed, ModuleName, Report, Version};

use super::LocaleTrait;

/// A pass or a failure.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub entry: &'a Entry,
    pub report: Option<&'a Report>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    System(String),
    Perl(Versions),
    Locale(LocaleTrait),
    Module(ModuleName, Versions),
    MissingModule(ModuleName),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Versions {
    UpTo(Version),
    From(Version),
    Only(Version),
}

impl<'a> Run<'a> {
    pub fn has_failed(&self) -> bool {
        self.entry.grade.is_failure()
    }

    pub fn system(&self) -> Option<&'a str> {
        Some(self.entry.osname.as_str()).filter(|it| !it.is_empty())
    }

    pub fn locale_traits(&self) -> Option<Vec<LocaleTrait>> {
        Some(LocaleTrait::all_of(self.report?.locale.as_ref()?))
    }

    fn installed(&self, module: &ModuleName) -> Option<&'a Installed> {
        Some(&self.report?.modules.get(module)?.installed)
    }
}

impl Condition {
    /// `None` if the run does not tell.
    pub(super) fn holds_for(&self, run: &Run) -> Option<bool> {
        Some(match self {
            Self::System(name) => run.system()? == name,
            Self::Locale(wanted) => run.locale_traits()?.contains(wanted),
            Self::MissingModule(name) => *run.installed(name)? == Installed::Missing,
            Self::Perl(versions) | Self::Module(_, versions) => {
                versions.contains(self.version_in(run)?)
            }
        })
    }

    pub(super) fn covers(&self, run: &Run) -> bool {
        self.holds_for(run) == Some(true)
    }

    /// The run's version of the Perl or the module that this is about.
    pub(super) fn version_in<'a>(&self, run: &Run<'a>) -> Option<&'a Version> {
        match self {
            Self::Perl(_) => run.entry.perl.as_ref(),
            Self::Module(name, _) => match run.installed(name)? {
                Installed::At(version) => Some(version),
                _ => None,
            },
            _ => None,
        }
    }

    pub fn versions(&self) -> Option<&Versions> {
        match self {
            Self::Perl(versions) | Self::Module(_, versions) => Some(versions),
            _ => None,
        }
    }

    pub fn module(&self) -> Option<&ModuleName> {
        match self {
            Self::Module(name, _) | Self::MissingModule(name) => Some(name),
            _ => None,
        }
    }

    /// Whether it takes a full report to tell.
    pub fn needs_report(&self) -> bool {
        !matches!(self, Self::System(_) | Self::Perl(_))
    }

    /// Whether the two differ at most in where they draw the line.
    pub(super) fn is_variant_of(&self, other: &Self) -> bool {
        let side = |it: &Self| it.versions().map(discriminant);
        match (self, other) {
            (Self::System(_), _) => self == other,
            _ => {
                discriminant(self) == discriminant(other)
                    && self.module() == other.module()
                    && side(self) == side(other)
            }
        }
    }
}

impl Versions {
    fn contains(&self, version: &Version) -> bool {
        match self {
            Self::UpTo(last) => version <= last,
            Self::From(first) => version >= first,
            Self::Only(only) => version == only,
        }
    }
}
