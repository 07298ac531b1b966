//! Finds the cards at a path, and reads them in whatever format they have.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use flate2::bufread::MultiGzDecoder;
use indicatif::ProgressBar;
use walkdir::WalkDir;
use zip::ZipArchive;

use super::collection::Collection;
use super::{forge, json};

/// Where the cards are within a folder: a Coworld corpus, Forge from npm, or Forge for the desktop.
const PLACES: [&str; 9] = [
    "phase-card-data.json",
    "cardset.rkyv",
    "forge-wasm/cardset.rkyv",
    "@manabrew/forge-wasm/cardset.rkyv",
    "node_modules/@manabrew/forge-wasm/cardset.rkyv",
    "cardsfolder.zip",
    "res/cardsfolder/cardsfolder.zip",
    "res/cardsfolder",
    "forge-gui/res/cardsfolder",
];
/// Forge's cards are read whole. They take under 40 MB.
const MOST_FORGE_BYTES: u64 = 512 << 20;

/// `progress` counts the bytes read.
pub fn read_path(path: &Path, progress: &ProgressBar) -> Result<Collection> {
    let found = locate(path)?;
    let cards =
        if found.is_dir() { read_script_folder(&found) } else { read_file(&found, progress) };
    cards.and_then(at_least_one).with_context(|| format!("cannot import {}", found.display()))
}

fn locate(path: &Path) -> Result<PathBuf> {
    if !path.is_dir() || path.ends_with("cardsfolder") && !path.join("cardsfolder.zip").exists() {
        return Ok(path.to_owned());
    }
    let found = PLACES.iter().map(|place| path.join(place)).find(|place| place.exists());
    found.with_context(|| {
        format!("{} is neither a Coworld corpus nor a Forge install", path.display())
    })
}

fn at_least_one(cards: Collection) -> Result<Collection> {
    ensure!(!cards.is_empty(), "it has no cards of Scryfall, MTGJSON, Coworld or Forge");
    Ok(cards)
}

fn read_file(path: &Path, progress: &ProgressBar) -> Result<Collection> {
    let file = File::open(path)?;
    progress.set_length(file.metadata()?.len());
    let file = progress.wrap_read(file);
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    match extension.as_str() {
        "rkyv" => {
            let mut bytes = rkyv::AlignedVec::new();
            bytes.extend_from_reader(&mut file.take(MOST_FORGE_BYTES))?;
            forge::read_card_set(&bytes)
        }
        "zip" => read_zip(ZipArchive::new(file).context("it is cut short, or not a zip file")?),
        "xz" | "bz2" | "7z" => bail!("unpack it first, or download the .gz or .zip file"),
        _ => read_stream(file),
    }
}

/// JSON, which may be gzipped. Browsers unpack some downloads and keep their names, so the bytes
/// decide.
pub fn read_stream(stream: impl Read) -> Result<Collection> {
    let mut stream = BufReader::new(stream);
    let start = stream.fill_buf()?;
    ensure!(!start.is_empty(), "it is empty");
    let is_gzipped = start.starts_with(&[0x1f, 0x8b]);
    let cards =
        if is_gzipped { json::read(MultiGzDecoder::new(stream)) } else { json::read(stream) };
    cards.and_then(at_least_one)
}

/// MTGJSON's files, or Forge's scripts.
fn read_zip(mut archive: ZipArchive<impl Read + std::io::Seek>) -> Result<Collection> {
    let mut cards = Collection::default();
    let mut scripts = Vec::new();
    let mut room = MOST_FORGE_BYTES;
    for index in 0..archive.len() {
        let entry = archive.by_index(index)?;
        // macOS adds a hidden twin of each file.
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        if name.ends_with(".json") && !name.starts_with("__MACOSX") {
            let mut more = json::read(entry)?;
            cards.translations.append(std::mem::take(&mut more.translations));
            cards.extend(more.into_cards());
        } else if name.ends_with(".txt") {
            scripts.push(read_script(entry, &mut room)?);
        }
    }
    cards.extend(forge::read_scripts(scripts.iter().map(String::as_str)).into_cards());
    Ok(cards)
}

fn read_script_folder(folder: &Path) -> Result<Collection> {
    let mut scripts = Vec::new();
    let mut room = MOST_FORGE_BYTES;
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "txt") {
            scripts.push(read_script(File::open(path)?, &mut room)?);
        }
    }
    Ok(forge::read_scripts(scripts.iter().map(String::as_str)))
}

/// `room` is how many bytes of scripts may still come.
fn read_script(script: impl Read, room: &mut u64) -> Result<String> {
    let mut bytes = Vec::new();
    *room -= script.take(*room).read_to_end(&mut bytes)? as u64;
    ensure!(*room > 0, "its scripts are over the limit of {} MiB", MOST_FORGE_BYTES >> 20);
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}
