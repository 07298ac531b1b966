//! Finds something to run ONNX with: Microsoft's ONNX Runtime if there is one, else the built-in
//! tract.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use ort::MINOR_VERSION;
use ort::environment::Environment;
use ort::sys::OrtApi;

use super::error::ModelError;
use super::{leak_fix, shared_library};

pub struct Runtime {
    pub environment: Environment,
    /// `None` for tract.
    pub library: Option<PathBuf>,
}

/// Chooses the runtime, once per process. It must come before any other use of `ort`, which would
/// otherwise load a library by itself.
pub fn start() -> Result<&'static Runtime, ModelError> {
    static STARTED: OnceLock<Result<Runtime, String>> = OnceLock::new();
    let started = STARTED.get_or_init(|| {
        let runtime = choose()?;
        let name = runtime.library.as_deref().unwrap_or(Path::new("tract"));
        tracing::debug!("models run on {}", name.display());
        Ok(runtime)
    });
    started.as_ref().map_err(|cause| ModelError::Runtime(cause.clone()))
}

fn choose() -> Result<Runtime, String> {
    let wanted = std::env::var("DECKPILOT_RUNTIME").unwrap_or_default();
    if !["", "auto", "onnxruntime", "tract"].contains(&wanted.as_str()) {
        return Err(format!(
            "DECKPILOT_RUNTIME should be auto, onnxruntime or tract, but is `{wanted}`"
        ));
    }
    let library = if wanted == "tract" { None } else { load_onnxruntime()? };
    match library {
        Some(runtime) => Ok(runtime),
        None if wanted == "onnxruntime" => {
            Err(format!("no ONNX Runtime 1.{MINOR_VERSION} or later was found: set ORT_DYLIB_PATH"))
        }
        None => install(ort_tract::api(), None),
    }
}

/// A library that the user names must load. One that is only found may fail, and is passed over.
fn load_onnxruntime() -> Result<Option<Runtime>, String> {
    if let Some(named) = std::env::var_os("ORT_DYLIB_PATH").filter(|path| !path.is_empty()) {
        let explain = |cause| {
            format!("ORT_DYLIB_PATH must name ONNX Runtime 1.{MINOR_VERSION} or later: {cause}")
        };
        return load(Path::new(&named)).map(Some).map_err(explain);
    }
    let attempt = |path: PathBuf| load(&path).inspect_err(|cause| tracing::debug!("{cause}")).ok();
    Ok(shared_library::candidates().find_map(attempt))
}

/// A relative path is looked for beside the binary first.
fn load(path: &Path) -> Result<Runtime, String> {
    let beside_binary =
        std::env::current_exe().ok().map(|binary| binary.with_file_name("").join(path));
    let path = beside_binary.filter(|path| path.is_file()).unwrap_or_else(|| path.to_owned());
    // Loading a pipe or a device might never end.
    if path.is_absolute() && path.exists() && !path.is_file() {
        return Err(format!("{} is not a plain file", path.display()));
    }
    let api = shared_library::open(&path).map_err(|cause| format!("{} {cause}", path.display()))?;
    install(api, Some(path))
}

fn install(api: OrtApi, library: Option<PathBuf>) -> Result<Runtime, String> {
    ort::set_api(leak_fix::apply(api));
    let builder = if library.is_some() { ort::init().with_telemetry(false) } else { ort::init() };
    Ok(Runtime { environment: builder.build().map_err(|error| error.to_string())?, library })
}
