//! Reads the files of a model folder.

use std::path::Path;

use super::error::ModelError;

pub fn read_file(folder: &Path, file: &str) -> Result<Vec<u8>, ModelError> {
    let path = folder.join(file);
    // Reading a pipe or a device might never end.
    let read = |kind: std::fs::Metadata| {
        if kind.is_file() {
            std::fs::read(&path)
        } else {
            Err(std::io::Error::other("it is not a plain file"))
        }
    };
    path.metadata().and_then(read).map_err(|error| ModelError::Unreadable(file.into(), error))
}
