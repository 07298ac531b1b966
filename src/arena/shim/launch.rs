//! How each engine's shim is started. The shims in `scripts/hosts` are embedded in the binary.

use std::env::{join_paths, var_os};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::phase_cards;
use crate::deck::Deck;
use crate::transport::child::{ProcessGroup, last_output};
use crate::usage::usage;

struct ShimFile {
    name: &'static str,
    source: &'static str,
}

/// Python modules, each after those that it imports.
const PHASE_SHIM: [ShimFile; 5] = [
    ShimFile { name: "phase_cards", source: include_str!("../../../scripts/hosts/phase_cards.py") },
    ShimFile {
        name: "phase_effects",
        source: include_str!("../../../scripts/hosts/phase_effects.py"),
    },
    ShimFile {
        name: "phase_history",
        source: include_str!("../../../scripts/hosts/phase_history.py"),
    },
    ShimFile { name: "phase_view", source: include_str!("../../../scripts/hosts/phase_view.py") },
    ShimFile { name: "__main__", source: include_str!("../../../scripts/hosts/phase_host.py") },
];
/// Runs modules that are given as arguments, so that Phase needs no folder to write in.
const PYTHON_LOADER: &str = "\
import sys, types
for name, source in zip(sys.argv[1::2], sys.argv[2::2]):
    module = sys.modules[name] = types.ModuleType(name)
    exec(compile(source, name, 'exec'), vars(module))
";
const FORGE_SHIM: [ShimFile; 3] = [
    ShimFile {
        name: "forge_host.mjs",
        source: include_str!("../../../scripts/hosts/forge_host.mjs"),
    },
    ShimFile {
        name: "forge_goldfish.mjs",
        source: include_str!("../../../scripts/hosts/forge_goldfish.mjs"),
    },
    ShimFile {
        name: "forge_worker.cjs",
        source: include_str!("../../../scripts/hosts/forge_worker.cjs"),
    },
];
const ARGENTUM_HOST: &str = include_str!("../../../scripts/hosts/ArgentumHost.kt");

/// The Forge shim reaches into this version's internals for its seeds.
const FORGE_PACKAGE: &str = "@manabrew/forge-wasm@0.2.0";
/// Under the home folder.
const FORGE_FOLDER: &str = ".deckpilot/forge";

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Engine {
    Phase,
    Argentum,
    Forge,
}

impl Engine {
    /// As on the command line and in reports.
    pub fn key(self) -> &'static str {
        ["phase", "argentum", "forge"][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["Phase", "Argentum", "Forge"][self as usize]
    }

    /// The levels of its own AI, as its shim takes them.
    pub fn levels(self) -> &'static [&'static str] {
        match self {
            Self::Phase => &["VeryEasy", "Easy", "Medium", "Hard", "VeryHard"],
            Self::Argentum => &["v0", "production", "live"],
            Self::Forge => &["Default", "Cautious", "Reckless", "Experimental"],
        }
    }

    /// The level that was typed, as the shim spells it. Case and hyphens do not matter.
    pub fn level(self, typed: &str) -> Result<&'static str> {
        let plain = |level: &str| level.replace(['-', '_', ' '], "").to_lowercase();
        let level = self.levels().iter().find(|level| plain(level) == plain(typed));
        level.copied().ok_or_else(|| match self.levels() {
            [] => usage(format!("--level: {}'s AI has no levels", self.name())),
            levels => usage(format!("--level: {}'s are {}", self.name(), levels.join(", "))),
        })
    }

    pub fn how_to_install(self) -> String {
        match self {
            Self::Phase => "run `pip install phase-python==0.103.0`, and name that Python with \
                            --phase or DECKPILOT_PHASE"
                .into(),
            Self::Argentum => "install JDK 21 and the Kotlin compiler (kotlinc), and name the \
                               folder of Argentum's jars with --argentum or DECKPILOT_ARGENTUM"
                .into(),
            Self::Forge => format!(
                "install Node 22 or later, and run `npm install --prefix ~/{FORGE_FOLDER} \
                 {FORGE_PACKAGE}`; another folder is named with --forge or DECKPILOT_FORGE"
            ),
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{} did not start: {cause:#}\nTo get it, {}.", engine.name(), engine.how_to_install())]
pub struct NotStarted {
    pub engine: Engine,
    pub cause: anyhow::Error,
}

#[derive(Clone)]
pub struct Launcher {
    pub engine: Engine,
    pub command: Vec<OsString>,
    /// A first line for the shim.
    pub greeting: Option<Value>,
}

impl Launcher {
    /// Phase takes a card from `card_data`, which is in its own format, or else parses its text.
    pub fn phase(python: &Path, card_data: Option<PathBuf>, decks: &[&Deck]) -> Result<Self> {
        let cards = phase_cards::for_decks(decks)?;
        let modules = PHASE_SHIM.iter().flat_map(|file| [file.name, file.source]);
        let arguments = ["-c", PYTHON_LOADER].into_iter().chain(modules).map(OsString::from);
        Ok(Self {
            engine: Engine::Phase,
            command: [python.into()].into_iter().chain(arguments).collect(),
            greeting: Some(json!({"card_data": card_data, "cards": cards})),
        })
    }

    pub fn forge(folder: Option<&Path>) -> Result<Self> {
        let folder = folder.map_or_else(
            || std::env::home_dir().unwrap_or_default().join(FORGE_FOLDER),
            Path::to_owned,
        );
        let command =
            forge_command(&folder).map_err(|cause| NotStarted { engine: Engine::Forge, cause })?;
        Ok(Self { engine: Engine::Forge, command, greeting: None })
    }

    pub fn argentum(folder: Option<&Path>) -> Result<Self> {
        let command = folder.context("no folder is named").and_then(argentum_command);
        let command = command.map_err(|cause| NotStarted { engine: Engine::Argentum, cause })?;
        Ok(Self { engine: Engine::Argentum, command, greeting: None })
    }
}

fn program(variable: &str, usual: impl Into<OsString>) -> OsString {
    var_os(variable).filter(|path| !path.is_empty()).unwrap_or_else(|| usual.into())
}

fn forge_command(folder: &Path) -> Result<Vec<OsString>> {
    let manifest = std::fs::read(folder.join("node_modules/@manabrew/forge-wasm/package.json"));
    let manifest = manifest.ok().and_then(|bytes| serde_json::from_slice::<Value>(&bytes).ok());
    let manifest =
        manifest.with_context(|| format!("it is not installed in {}", folder.display()))?;
    let version = manifest["version"].as_str().unwrap_or_default();
    if !FORGE_PACKAGE.ends_with(&format!("@{version}")) {
        bail!("{} has version {version}", folder.display());
    }
    let unpacked = cached("forge", &FORGE_SHIM.map(|file| file.source).concat(), |draft| {
        for file in FORGE_SHIM {
            std::fs::write(draft.join(file.name), file.source)?;
        }
        Ok(())
    })?;
    Ok(vec![
        program("DECKPILOT_NODE", "node"),
        unpacked.join("forge_host.mjs").into(),
        folder.canonicalize()?.into(),
    ])
}

fn argentum_command(folder: &Path) -> Result<Vec<OsString>> {
    let entries =
        std::fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let mut jars: Vec<PathBuf> =
        entries.flatten().filter_map(|entry| std::path::absolute(entry.path()).ok()).collect();
    let is_named = |jar: &PathBuf, start: &str| {
        jar.file_name().is_some_and(|name| name.to_string_lossy().starts_with(start))
    };
    // The server's logger would report every step of the AI.
    jars.retain(|jar| {
        jar.extension().is_some_and(|extension| extension == "jar") && !is_named(jar, "logback")
    });
    jars.sort();
    if !jars.iter().any(|jar| is_named(jar, "rules-engine")) {
        bail!("{} has no rules-engine jar", folder.display());
    }
    let stamp = |jar: &PathBuf| {
        format!("{jar:?} {:?}", jar.metadata().map(|file| (file.len(), file.modified().ok())).ok())
    };
    let inputs: String = jars.iter().map(stamp).chain([ARGENTUM_HOST.to_owned()]).collect();
    let compiled = cached("argentum", &inputs, |draft| compile_argentum_host(draft, &jars))?;
    let java = var_os("JAVA_HOME")
        .map(|home| Path::new(&home).join("bin/java"))
        .filter(|java| java.is_file());
    let class_path = join_paths(jars.into_iter().chain([compiled.join("host.jar")]))?;
    let java = program("DECKPILOT_JAVA", java.unwrap_or_else(|| "java".into()));
    // Each of our threads has its own JVM, so there is no spare core for collecting or optimizing.
    let options = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp"].map(OsString::from);
    Ok([java].into_iter().chain(options).chain([class_path, "ArgentumHostKt".into()]).collect())
}

fn compile_argentum_host(folder: &Path, jars: &[PathBuf]) -> Result<()> {
    tracing::info!("compiling the shim against these Argentum jars, which is done once");
    let source = folder.join("ArgentumHost.kt");
    let output = tempfile::tempfile()?;
    std::fs::write(&source, ARGENTUM_HOST)?;
    let mut kotlinc = Command::new(program("DECKPILOT_KOTLINC", "kotlinc"));
    kotlinc
        .args(["-nowarn", "-jvm-target", "21", "-Xskip-metadata-version-check", "-cp"])
        .arg(join_paths(jars)?);
    kotlinc.arg("-d").arg(folder.join("host.jar")).arg(source);
    if !ProcessGroup::start(&kotlinc, &output)?.leader.wait()?.success() {
        bail!("kotlinc did not compile the shim. It printed: {}", last_output(&output));
    }
    Ok(())
}

/// A folder in the user's cache, which `fill` makes once for each value of `inputs`.
fn cached(name: &str, inputs: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let named = var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let cache = named
        .or_else(|| Some(std::env::home_dir()?.join(".cache")))
        .context("set HOME or XDG_CACHE_HOME")?;
    let hash: String =
        Sha256::digest(inputs)[..8].iter().map(|byte| format!("{byte:02x}")).collect();
    let shims = cache.join("deckpilot/shims");
    let folder = shims.join(format!("{name}-{hash}"));
    if !folder.is_dir() {
        let draft = std::fs::create_dir_all(&shims).and_then(|()| tempfile::tempdir_in(&shims));
        let draft = draft.with_context(|| {
            format!("cannot write to {} (XDG_CACHE_HOME moves it)", shims.display())
        })?;
        fill(draft.path())?;
        // Another process may have got there first.
        std::fs::rename(draft.path(), &folder)
            .or_else(|error| if folder.is_dir() { Ok(()) } else { Err(error) })?;
    }
    Ok(folder)
}
