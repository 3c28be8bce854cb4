//! A path as another machine spells it.

/// With `/`, and with no `.` or `..` but those that it starts with.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spelling {
    /// An absolute one starts with `/`, and a drive is its first folder.
    pub text: String,
    /// Letter case then means nothing.
    pub is_from_windows: bool,
}

impl Spelling {
    pub fn of(path: &str) -> Self {
        let path = path.trim();
        let path = path.strip_prefix("file://").unwrap_or(path);
        let slashed = path.replace('\\', "/");
        let slashed = slashed.strip_prefix("//?/").unwrap_or(&slashed);
        let drive = match slashed.trim_start_matches('/').split_once(':') {
            Some((drive, rest)) if is_drive(drive) => {
                Some(format!("/{}/{rest}", drive.to_uppercase()))
            }
            _ => None,
        };
        Self {
            is_from_windows: drive.is_some() || path.contains('\\'),
            text: tidy(drive.as_deref().unwrap_or(slashed)),
        }
    }

    pub fn is_absolute(&self) -> bool {
        self.text.starts_with('/')
    }

    /// The same as a path from `folder`, unless it is absolute.
    pub fn under(&self, folder: &Self) -> Self {
        Self {
            text: joined(&folder.text, &self.text),
            is_from_windows: self.is_from_windows || folder.is_from_windows,
        }
    }

    /// Each way to cut it into a start and whole names at its end, the longest end first.
    pub fn cuts(&self) -> impl Iterator<Item = (&str, &str)> {
        let cuts = starts_of_names(&self.text).map(|index| self.text.split_at(index));
        cuts.filter(|(_, end)| {
            !end.is_empty() && !end.starts_with('/') && end.split('/').next() != Some("..")
        })
    }

    /// For a file that the project lacks.
    pub fn as_name(&self) -> String {
        let names = self.text.split('/').filter(|it| !it.is_empty());
        let names = names.map(|it| if it == ".." { "_up" } else { it });
        Vec::from_iter(names).join("/").replace('\0', "_")
    }
}

pub fn starts_of_names(path: &str) -> impl Iterator<Item = usize> {
    [0].into_iter()
        .chain(path.match_indices('/').map(|(index, _)| index + 1))
}

pub fn joined(folder: &str, path: &str) -> String {
    match folder.is_empty() || path.starts_with('/') {
        true => path.to_owned(),
        false => tidy(&format!("{folder}/{path}")),
    }
}

fn is_drive(name: &str) -> bool {
    matches!(name.as_bytes(), [letter] if letter.is_ascii_alphabetic())
}

fn tidy(path: &str) -> String {
    let root = if path.starts_with('/') { "/" } else { "" };
    let mut names = Vec::new();
    for name in path.split('/') {
        match name {
            "" | "." => {}
            ".." if names.pop_if(|it| *it != "..").is_some() || !root.is_empty() => {}
            _ => names.push(name),
        }
    }
    format!("{root}{}", names.join("/"))
}
