//! What can be told of an ONNX file before it is run.

use prost::Message;

use super::error::ModelError;

const NEWEST_IR: i64 = 10;
const NEWEST_OPSET: i64 = 21;
/// The work of these follows from their inputs' shapes, so a small graph of them can neither loop nor run long.
const PLAIN_OPERATORS: [&str; 18] = [
    "Add",
    "Concat",
    "Gather",
    "Gemm",
    "Identity",
    "LayerNormalization",
    "MatMul",
    "Mul",
    "Pad",
    "ReduceSum",
    "Relu",
    "Reshape",
    "Shape",
    "Slice",
    "Softmax",
    "Split",
    "Sub",
    "Transpose",
];
const MOST_PLAIN_NODES: usize = 500;
const MOST_PLAIN_BYTES: usize = 2 << 20;

/// The fields of ONNX's `ModelProto` that are needed here.
#[derive(Message)]
struct Header {
    #[prost(int64, tag = "1")]
    ir_version: i64,
    #[prost(message, optional, tag = "7")]
    graph: Option<Graph>,
    #[prost(message, repeated, tag = "8")]
    opsets: Vec<Opset>,
}

#[derive(Message)]
struct Graph {
    #[prost(message, repeated, tag = "1")]
    nodes: Vec<Node>,
}

#[derive(Message)]
struct Node {
    #[prost(string, tag = "4")]
    operator: String,
}

#[derive(Message)]
struct Opset {
    #[prost(int64, tag = "2")]
    version: i64,
}

/// Refuses a file that is newer than both runtimes can be trusted with: tract would only warn, and run it.
/// Gives whether it is a small graph of plain operators.
pub fn check(file: &str, bytes: &[u8]) -> Result<bool, ModelError> {
    let header = Header::decode(bytes)
        .map_err(|error| ModelError::Onnx(file.to_owned(), error.to_string()))?;
    let opset = header.opsets.iter().map(|opset| opset.version).max().unwrap_or(0);
    for (what, found, newest) in
        [("IR version", header.ir_version, NEWEST_IR), ("opset", opset, NEWEST_OPSET)]
    {
        if found > newest {
            return Err(ModelError::mismatch(
                format!("the ONNX {what} of {file}"),
                format!("{newest} or lower"),
                found,
            ));
        }
    }
    let nodes = header.graph.unwrap_or_default().nodes;
    let is_small = bytes.len() <= MOST_PLAIN_BYTES && nodes.len() <= MOST_PLAIN_NODES;
    Ok(is_small && nodes.iter().all(|node| PLAIN_OPERATORS.contains(&node.operator.as_str())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shipped_graphs_are_plain_and_one_with_a_loop_is_not() {
        for model in ["madness", "tron", "duel"] {
            let bytes =
                std::fs::read(format!("{}/models/{model}/policy.onnx", env!("CARGO_MANIFEST_DIR")))
                    .unwrap();
            assert!(check(model, &bytes).unwrap());
        }
        let graph = Some(Graph { nodes: vec![Node { operator: "Loop".into() }] });
        assert!(!check("looping", &Header { graph, ..Header::default() }.encode_to_vec()).unwrap());
    }
}
