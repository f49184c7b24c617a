//! Opens a file by its content and not its name, and unwraps gzip and QIIME 2 artifacts.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use ratiomics_dataset::excerpt;
use tempfile::NamedTempFile;
use zip::ZipArchive;

use crate::bounded::Bounded;
use crate::limits::{MOST_TEXT_BYTES, most_unpacked};
use crate::{Input, Problem, ReadOptions};

/// Such as an artifact that a browser has gzipped once more. A file can be made to contain itself.
const MOST_WRAPPINGS: usize = 4;

/// The first bytes of what people mistake for a table, and how to get one out of it.
const FOREIGN: [(&[u8], &str); 8] = [
    (b"\xd0\xcf\x11\xe0", "an old or password-protected Excel workbook; save it as a plain .xlsx"),
    (b"BZh9", "compressed with bzip2; unpack it"),
    (b"\xfd7zXZ", "compressed with xz; unpack it"),
    (b"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it"),
    (b"X\n\0\0", "an R object; export it with write.table()"),
    (b"RDX", "an R workspace; export the table with write.table()"),
    (b"PAR1", "a Parquet file; export it as TSV"),
    (b"%PDF", "a PDF; give the table that it was made from"),
];

/// Where a tar archive has its signature.
const TAR_MAGIC: std::ops::Range<usize> = 257..263;

pub(crate) enum Content {
    /// Meant to be UTF-8, but not yet checked.
    Text(Box<dyn BufRead>),
    Workbook(OnDisk),
    Hdf5(
        #[cfg_attr(not(feature = "hdf5"), expect(dead_code, reason = "it is only refused then"))]
        OnDisk,
    ),
}

/// A file for a reader that must seek: the user's own, or what was unpacked from it.
pub(crate) enum OnDisk {
    Own(PathBuf),
    Unpacked(NamedTempFile),
}

impl OnDisk {
    pub fn path(&self) -> &Path {
        match self {
            Self::Own(path) => path,
            Self::Unpacked(file) => file.path(),
        }
    }

    fn unpack(mut stream: impl Read) -> io::Result<Self> {
        let mut file = NamedTempFile::new()?;
        io::copy(&mut stream, &mut file)?;
        Ok(Self::Unpacked(file))
    }
}

/// In a QIIME 2 artifact, `member` is the file of its data folder that is wanted.
pub(crate) fn open(
    input: Input,
    member: &[&str],
    options: &ReadOptions,
) -> Result<Content, Problem> {
    let Input { path, stream } = input;
    if let Some(stream) = stream {
        return unwrap(stream, None, member, options);
    }
    // A pipe can be read only once.
    let on_disk = path.is_file().then(|| OnDisk::Own(path.clone()));
    unwrap(Box::new(File::open(path)?), on_disk, member, options)
}

/// What `stream` holds. `on_disk` is a file with the same bytes, if there is one.
fn unwrap(
    mut stream: Box<dyn Read>,
    mut on_disk: Option<OnDisk>,
    member: &[&str],
    options: &ReadOptions,
) -> Result<Content, Problem> {
    for _ in 0..=MOST_WRAPPINGS {
        let mut start = Vec::new();
        stream.by_ref().take(TAR_MAGIC.end as u64).read_to_end(&mut start)?;
        if matches!(start.get(TAR_MAGIC), Some(b"ustar\0" | b"ustar ")) && start.contains(&0) {
            return Err(Problem::Foreign(
                "a tar archive; unpack it, and give the file or folder inside",
            ));
        }
        if let Some((_, what)) = FOREIGN.iter().find(|(magic, _)| {
            start.starts_with(magic) && (*magic != b"RDX" || start.get(4) == Some(&b'\n'))
        }) {
            return Err(Problem::Foreign(what));
        }
        let whole = Cursor::new(start.clone()).chain(stream);
        if start.starts_with(b"\x1f\x8b") {
            let unpacked = MultiGzDecoder::new(whole.take(u64::MAX));
            (stream, on_disk) =
                (Box::new(Bounded::new(unpacked, |gzip| u64::MAX - gzip.get_ref().limit())), None);
        } else if start.starts_with(b"\x89HDF") {
            return Ok(Content::Hdf5(on_disk.map_or_else(|| OnDisk::unpack(whole), Ok)?));
        } else if start.starts_with(b"PK\x03\x04") {
            let file = on_disk.map_or_else(|| OnDisk::unpack(whole), Ok)?;
            let Some(inner) = unzip(file.path(), member)? else {
                return Ok(Content::Workbook(file));
            };
            (stream, on_disk) = (Box::new(File::open(inner.path())?), Some(inner));
        } else {
            let mut decoder = DecodeReaderBytesBuilder::new();
            decoder
                .encoding(options.encoding)
                .bom_override(true)
                .strip_bom(true)
                .utf8_passthru(true);
            return Ok(Content::Text(Box::new(BufReader::with_capacity(
                1 << 16,
                decoder.build(whole),
            ))));
        }
    }
    Err(Problem::Foreign("packed many times over; unpack it"))
}

/// The data of a QIIME 2 artifact, or nothing for a workbook that is within the limits.
fn unzip(path: &Path, member: &[&str]) -> Result<Option<OnDisk>, Problem> {
    let damaged = |error| Problem::damaged("zip", error);
    let mut file = File::open(path)?;
    let mut allowed = most_unpacked(file.seek(io::SeekFrom::End(0))?);
    let mut archive = ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
    // The sizes that an archive declares are not to be trusted, so the bytes are counted.
    let mut unpack = |archive: &mut ZipArchive<_>, index, sink: &mut dyn io::Write| {
        let mut entry = archive.by_index(index).map_err(damaged)?.take(allowed + 1);
        let size = io::copy(&mut entry, sink).map_err(|error| Problem::damaged("zip", error))?;
        allowed = allowed.checked_sub(size).ok_or(Problem::Expansion)?;
        Ok::<_, Problem>(())
    };
    let names: Vec<_> = (0..archive.len())
        .map(|index| archive.by_index_raw(index).and_then(|entry| Ok(entry.name()?.to_string())))
        .collect::<Result<_, _>>()
        .map_err(damaged)?;
    if names.iter().any(|name| name == "xl/workbook.xml") {
        return (0..names.len())
            .try_for_each(|index| unpack(&mut archive, index, &mut io::sink()))
            .map(|()| None);
    }

    // An artifact has one folder, and its provenance holds the records of others further down.
    let in_data = |name| {
        Some(str::split_once(name, '/')?.1.strip_prefix("data/")?).filter(|name| !name.is_empty())
    };
    let data = Vec::from_iter(names.iter().filter_map(|name| in_data(name)));
    if data.is_empty() {
        return Err(Problem::Foreign(
            "a zip archive, but neither an .xlsx workbook nor a QIIME 2 artifact; unpack it, or save it as .xlsx",
        ));
    }
    let index =
        names.iter().position(|name| in_data(name).is_some_and(|name| member.contains(&name)));
    let index = index.ok_or_else(|| Problem::WrongArtifact {
        wanted: member.join(" or "),
        found: excerpt(data, 3),
    })?;
    let mut inner = NamedTempFile::new()?;
    unpack(&mut archive, index, &mut inner)?;
    Ok(Some(OnDisk::Unpacked(inner)))
}

/// [`open`] for what can only be text.
pub(crate) fn read_text(
    input: Input,
    member: &[&str],
    options: &ReadOptions,
) -> Result<String, Problem> {
    match open(input, member, options)? {
        Content::Text(text) => whole_text(text),
        _ => Err(Problem::Foreign(
            "a workbook or an HDF5 file, where text is needed; check the order of the files",
        )),
    }
}

pub(crate) fn whole_text(text: impl Read) -> Result<String, Problem> {
    let mut bytes = Vec::new();
    if text.take(MOST_TEXT_BYTES + 1).read_to_end(&mut bytes)? as u64 > MOST_TEXT_BYTES {
        let remedy = "check that this is the right file, or cut it down to the study's features";
        return Err(Problem::OverLimit {
            what: "the text",
            most: MOST_TEXT_BYTES,
            unit: "bytes",
            remedy,
        });
    }
    String::from_utf8(bytes).map_err(|_| Problem::NotUtf8)
}
