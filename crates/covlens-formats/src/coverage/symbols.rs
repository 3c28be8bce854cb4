//! Readable names for the symbols of compiled functions.

use std::fmt::{self, Write};

use cpp_demangle::{DemangleOptions, Symbol};

/// A short symbol can refer to its own parts, and so stand for gigabytes.
const NAME_BYTES: usize = 2048;

/// Those of Rust and C++ are demangled. Others stay as they are.
pub fn readable(symbol: &str) -> String {
    let symbol = without_file(symbol);
    let name = of_rust(symbol).or_else(|| of_cpp(symbol));
    name.unwrap_or_else(|| symbol.to_owned())
}

/// LLVM puts the file's name before a symbol that is local to it.
fn without_file(symbol: &str) -> &str {
    match symbol.split_once([':', ';']) {
        Some((file, rest)) if file.contains('.') && !file.contains('[') => rest,
        _ => symbol,
    }
}

fn of_rust(symbol: &str) -> Option<String> {
    let mut name = Name::default();
    write!(name, "{:#}", rustc_demangle::try_demangle(symbol).ok()?).ok()?;
    Some(name.0)
}

fn of_cpp(symbol: &str) -> Option<String> {
    // Without this mark, a C function named `f` would be read as the type `float`.
    if !symbol.starts_with("_Z") || symbol.len() > NAME_BYTES {
        return None;
    }
    let mut name = Name::default();
    let options = DemangleOptions::new().no_params().no_return_type();
    let symbol = Symbol::new(symbol).ok()?;
    symbol.structured_demangle(&mut name, &options).ok()?;
    Some(name.0)
}

#[derive(Default)]
struct Name(String);

impl Write for Name {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.0.len() + text.len() > NAME_BYTES {
            return Err(fmt::Error);
        }
        self.0.write_str(text)
    }
}
