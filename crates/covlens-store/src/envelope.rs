//! What all that travels has around it: a magic line, the version, and one checksummed frame.

use std::fmt;
use std::io::{BufWriter, Read, Write};

use anyhow::{Context, Result, bail, ensure};
use covlens_model::ContentHash;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_bytes::{ByteBuf, Bytes};

use crate::{COMPRESSION_LEVEL, FORMAT_VERSION, Sources};

pub const CONTRADICTORY: &str = "it contradicts itself";
const CUT_SHORT: &str = "it is damaged or cut short";

pub struct Envelope {
    pub magic: &'static [u8],
    /// Reads after "it is not".
    pub content: &'static str,
}

#[derive(Debug)]
pub struct TooLarge {
    mebibytes: u64,
}

impl Envelope {
    pub fn write<'a>(
        &self,
        mut output: impl Write,
        content: &impl Serialize,
        texts: impl IntoIterator<Item = &'a Vec<u8>>,
    ) -> Result<()> {
        let texts = Vec::from_iter(texts.into_iter().map(|it| Bytes::new(it)));
        output.write_all(self.magic)?;
        output.write_all(&FORMAT_VERSION.to_le_bytes())?;
        let mut packer = zstd::Encoder::new(output, COMPRESSION_LEVEL)?;
        packer.include_checksum(true)?;
        postcard::to_io(&(content, texts), BufWriter::new(&mut packer))?.flush()?;
        packer.finish()?;
        Ok(())
    }

    pub fn read<T: DeserializeOwned>(
        &self,
        mut input: impl Read,
        max_mebibytes: u64,
    ) -> Result<(T, Sources)> {
        let mut magic = vec![0; self.magic.len()];
        if input.read_exact(&mut magic).is_err() || magic != self.magic {
            bail!("it is not {}", self.content);
        }
        let mut version = [0; 4];
        input.read_exact(&mut version).context(CUT_SHORT)?;
        let version = u32::from_le_bytes(version);
        ensure!(
            version == FORMAT_VERSION,
            "it has format version {version}, and this covlens reads version {FORMAT_VERSION}: \
             upgrade covlens"
        );

        let mut bytes = Vec::new();
        let mut unpacker = zstd::Decoder::new(input)?.take((max_mebibytes << 20) + 1);
        unpacker.read_to_end(&mut bytes).context(CUT_SHORT)?;
        if unpacker.limit() == 0 {
            bail!(TooLarge {
                mebibytes: max_mebibytes
            });
        }
        let (content, texts): (T, Vec<ByteBuf>) =
            postcard::from_bytes(&bytes).context(CUT_SHORT)?;
        let sources = texts.into_iter().map(ByteBuf::into_vec);
        let sources = sources.map(|text| (ContentHash::of(&text), text));
        Ok((content, sources.collect()))
    }
}

impl fmt::Display for TooLarge {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.mebibytes {
            it if it % 1024 == 0 => write!(formatter, "it unpacks to more than {} GiB", it / 1024),
            it => write!(formatter, "it unpacks to more than {it} MiB"),
        }
    }
}

impl std::error::Error for TooLarge {}
