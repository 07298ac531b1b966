//! Finds something to run ONNX with: Microsoft's ONNX Runtime if there is one, else the built-in tract.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::error::Error;
use std::ffi::CStr;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use ort::environment::Environment;
use ort::sys::{OrtApi, OrtApiBase};

use super::error::ModelError;

pub struct Runtime {
    pub environment: Environment,
    /// `None` for tract.
    pub library: Option<PathBuf>,
}

/// Chooses the runtime, once per process. It must come before any other use of `ort`, which would load lazily.
pub fn start() -> Result<&'static Runtime, ModelError> {
    static STARTED: OnceLock<Result<Runtime, String>> = OnceLock::new();
    let started = STARTED.get_or_init(|| {
        choose().inspect(|runtime| {
            tracing::debug!(
                "models run on {}",
                runtime.library.as_deref().unwrap_or(Path::new("tract")).display()
            )
        })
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
    if wanted != "tract" {
        if let Some(named) = std::env::var_os("ORT_DYLIB_PATH").filter(|path| !path.is_empty()) {
            return load(Path::new(&named)).map_err(|cause| {
                format!(
                    "ORT_DYLIB_PATH must name ONNX Runtime 1.{} or later: {cause}",
                    ort::MINOR_VERSION
                )
            });
        }
        let attempt =
            |path: PathBuf| load(&path).inspect_err(|cause| tracing::debug!("{cause}")).ok();
        if let Some(runtime) = candidates().find_map(attempt) {
            return Ok(runtime);
        }
        if wanted == "onnxruntime" {
            return Err(format!(
                "no ONNX Runtime 1.{} or later was found: set ORT_DYLIB_PATH",
                ort::MINOR_VERSION
            ));
        }
    }
    install(ort_tract::api(), None)
}

fn load(path: &Path) -> Result<Runtime, String> {
    let beside_binary =
        std::env::current_exe().ok().map(|binary| binary.with_file_name("").join(path));
    let path = beside_binary.filter(|path| path.is_file()).unwrap_or_else(|| path.to_owned());
    if path.is_absolute() && path.exists() && !path.is_file() {
        return Err(format!("{} is not a plain file", path.display()));
    }
    let api = open(&path).map_err(|cause| format!("{} {cause}", path.display()))?;
    install(api, Some(path))
}

/// `ort::init_from` gets only one try: after a failure it would go on to use a library that is not there.
fn open(path: &Path) -> Result<OrtApi, String> {
    let unloadable = |error: libloading::Error| {
        format!(
            "cannot be loaded: {}",
            error.source().map_or_else(|| error.to_string(), ToString::to_string)
        )
    };
    // SAFETY: `OrtGetApiBase` has this signature in every ONNX Runtime, and gives static data. The library is
    // never unloaded once its functions are in use.
    unsafe {
        let library = libloading::Library::new(path).map_err(unloadable)?;
        let get_base = library.get::<unsafe extern "C" fn() -> *const OrtApiBase>(b"OrtGetApiBase");
        let base = get_base.map_err(unloadable)?().as_ref().ok_or("has no API")?;
        let version = CStr::from_ptr((base.GetVersionString)()).to_string_lossy().into_owned();
        let minor: Option<u32> = version.split('.').nth(1).and_then(|minor| minor.parse().ok());
        let api = minor
            .filter(|&minor| minor >= ort::MINOR_VERSION)
            .map(|_| (base.GetApi)(ort::MINOR_VERSION));
        let api =
            api.filter(|api| !api.is_null()).ok_or_else(|| format!("is version {version}"))?.read();
        std::mem::forget(library);
        Ok(api)
    }
}

fn install(api: OrtApi, library: Option<PathBuf>) -> Result<Runtime, String> {
    ort::set_api(super::leak_fix::apply(api));
    let builder = if library.is_some() { ort::init().with_telemetry(false) } else { ort::init() };
    Ok(Runtime { environment: builder.build().map_err(|error| error.to_string())?, library })
}

/// Beside the binary or on the system's search path, then in the `onnxruntime` wheel of a Python on `PATH`.
fn candidates() -> impl Iterator<Item = PathBuf> {
    let library = format!("{DLL_PREFIX}onnxruntime{DLL_SUFFIX}");
    let search_path: Vec<PathBuf> =
        std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect();
    let prefixes = search_path
        .into_iter()
        .filter(|bin| bin.is_absolute())
        .filter_map(|bin| Some(bin.parent()?.to_owned()));
    let wheels = (std::env::var_os("VIRTUAL_ENV").map(PathBuf::from).into_iter().chain(prefixes))
        .flat_map(|prefix| entries_named(&prefix.join("lib"), "python3"))
        .flat_map(|python| ["site-packages", "dist-packages"].map(|packages| python.join(packages)))
        .flat_map(|packages| entries_named(&packages.join("onnxruntime/capi"), "libonnxruntime."));
    [PathBuf::from(&library), PathBuf::from(format!("{library}.1"))].into_iter().chain(wheels)
}

fn entries_named(folder: &Path, prefix: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix))
        .map(|entry| entry.path())
        .collect();
    paths.sort();
    paths
}
