//! A test program, as Cargo, nextest or rustdoc would have started it.
//!
//! A description is a row of fields that end with NUL. The first letter of each says what it is.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use crate::trials::confined::command_with_only;

const EXTENSION: &str = "program";

#[derive(Default)]
pub struct Program {
    pub path: PathBuf,
    pub arguments: Vec<OsString>,
    pub folder: PathBuf,
    pub env: Vec<(OsString, OsString)>,
    /// The ids of those that it runs with these arguments.
    pub tests: HashSet<String>,
    /// It is a doctest that has to panic.
    pub should_fail: bool,
}

impl Program {
    /// In the order in which the programs were started.
    pub fn descriptions_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
        let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
        let mut paths = paths.collect::<io::Result<Vec<_>>>()?;
        paths.retain(|path| path.extension().is_some_and(|it| it == EXTENSION));
        paths.sort();
        Ok(paths)
    }

    pub fn read(description: &Path) -> io::Result<Self> {
        let mut program = Self::default();
        let mut name = OsString::new();
        let bytes = fs::read(description)?;
        for (tag, value) in bytes.split(|&it| it == 0).filter_map(<[u8]>::split_first) {
            let value = covlens_system::os_string(value);
            match tag {
                b'p' => program.path = value.into(),
                b'd' => program.folder = value.into(),
                b'a' => program.arguments.push(value),
                b'n' => name = value,
                b'v' => program.env.push((name.clone(), value)),
                b't' => program.tests.extend(value.into_string()),
                b'f' => program.should_fail = true,
                _ => return Err(io::ErrorKind::InvalidData.into()),
            }
        }
        Ok(program)
    }

    pub fn write_beside(&self, path: &Path) -> io::Result<()> {
        let mut fields = vec![
            (b'p', self.path.as_os_str()),
            (b'd', self.folder.as_os_str()),
        ];
        fields.extend(self.arguments.iter().map(|it| (b'a', &**it)));
        fields.extend(
            (self.env.iter()).flat_map(|(name, value)| [(b'n', &**name), (b'v', &**value)]),
        );
        fields.extend(self.tests.iter().map(|it| (b't', it.as_ref())));
        fields.extend(self.should_fail.then_some((b'f', "".as_ref())));
        let fields = fields
            .iter()
            .map(|(tag, value)| [&[*tag], value.as_encoded_bytes(), &[0]].concat());
        fs::write(
            path.with_extension(EXTENSION),
            Vec::from_iter(fields).concat(),
        )
    }

    pub fn command(&self) -> Command {
        let mut command = command_with_only(&self.path, &self.env);
        command.args(&self.arguments).current_dir(&self.folder);
        // A backtrace takes far longer than most tests.
        command.envs([("RUST_TEST_THREADS", "1"), ("RUST_BACKTRACE", "0")]);
        command
    }
}
