//! Finds and opens ONNX Runtime's shared library.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::error::Error;
use std::ffi::CStr;
use std::path::{Path, PathBuf};

use ort::sys::{OrtApi, OrtApiBase};

/// In order: the library's bare names, for beside the binary or on the system's search path, then
/// the `onnxruntime` wheel of each Python in use.
pub fn candidates() -> impl Iterator<Item = PathBuf> {
    let name = format!("{DLL_PREFIX}onnxruntime{DLL_SUFFIX}");
    let bare_names = [PathBuf::from(&name), PathBuf::from(format!("{name}.1"))];
    let in_wheels = python_prefixes()
        .into_iter()
        .flat_map(|prefix| entries_starting_with(&prefix.join("lib"), "python3"))
        .flat_map(|python| ["site-packages", "dist-packages"].map(|packages| python.join(packages)))
        .map(|packages| packages.join("onnxruntime/capi"))
        .flat_map(|folder| entries_starting_with(&folder, "libonnxruntime."));
    bare_names.into_iter().chain(in_wheels)
}

/// The active virtual environment, then the parent of each folder on `PATH`.
fn python_prefixes() -> Vec<PathBuf> {
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let on_path = std::env::split_paths(&search_path)
        .filter(|bin| bin.is_absolute())
        .filter_map(|bin| Some(bin.parent()?.to_owned()));
    std::env::var_os("VIRTUAL_ENV").map(PathBuf::from).into_iter().chain(on_path).collect()
}

fn entries_starting_with(folder: &Path, prefix: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix))
        .map(|entry| entry.path())
        .collect();
    paths.sort();
    paths
}

/// The library's functions. An error is a phrase to follow its path.
///
/// `ort::init_from` cannot be used to try several: after one failure, `ort` takes the library for
/// loaded.
pub fn open(path: &Path) -> Result<OrtApi, String> {
    let unloadable = |error: libloading::Error| {
        let cause = error.source().map_or_else(|| error.to_string(), ToString::to_string);
        format!("cannot be loaded: {cause}")
    };
    // SAFETY: `OrtGetApiBase` has this signature in every ONNX Runtime, and gives static data.
    // The library is never unloaded once its functions are in use.
    unsafe {
        let library = libloading::Library::new(path).map_err(unloadable)?;
        let get_base = library
            .get::<unsafe extern "C" fn() -> *const OrtApiBase>(b"OrtGetApiBase")
            .map_err(unloadable)?;
        let base = get_base().as_ref().ok_or("has no API")?;
        let version = CStr::from_ptr((base.GetVersionString)()).to_string_lossy().into_owned();
        let api = if is_new_enough(&version) {
            (base.GetApi)(ort::MINOR_VERSION)
        } else {
            std::ptr::null()
        };
        if api.is_null() {
            return Err(format!("is version {version}"));
        }
        std::mem::forget(library);
        Ok(api.read())
    }
}

fn is_new_enough(version: &str) -> bool {
    let minor = version.split('.').nth(1).and_then(|minor| minor.parse::<u32>().ok());
    minor.is_some_and(|minor| minor >= ort::MINOR_VERSION)
}
