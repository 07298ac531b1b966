//! Refuses an ONNX file that is newer than both runtimes can be trusted with. tract would only warn, and run it.

use prost::Message;

use super::ModelError;

const NEWEST_IR: i64 = 10;
const NEWEST_OPSET: i64 = 21;

/// The two fields of ONNX's `ModelProto` that are needed here.
#[derive(Message)]
struct Header {
    #[prost(int64, tag = "1")]
    ir_version: i64,
    #[prost(message, repeated, tag = "8")]
    opsets: Vec<Opset>,
}

#[derive(Message)]
struct Opset {
    #[prost(int64, tag = "2")]
    version: i64,
}

pub fn check(file: &str, bytes: &[u8]) -> Result<(), ModelError> {
    let header = Header::decode(bytes).map_err(|error| ModelError::Onnx(file.to_owned(), error.to_string()))?;
    let opset = header.opsets.iter().map(|opset| opset.version).max().unwrap_or(0);
    for (what, found, newest) in [("IR version", header.ir_version, NEWEST_IR), ("opset", opset, NEWEST_OPSET)] {
        if found > newest {
            return Err(ModelError::mismatch(
                format!("the ONNX {what} of {file}"),
                format!("{newest} or lower"),
                found,
            ));
        }
    }
    Ok(())
}
