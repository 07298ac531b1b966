//! What can be told of an ONNX file before it is run.

use prost::Message;

use super::error::ModelError;

const NEWEST_IR: i64 = 10;
const NEWEST_OPSET: i64 = 21;
/// The work of these follows from their inputs' shapes, so a small graph of them can neither loop
/// nor run long.
const QUICK_OPERATORS: [&str; 18] = [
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
const MOST_QUICK_NODES: usize = 500;
const MOST_QUICK_BYTES: usize = 2 << 20;

/// The fields of ONNX's `ModelProto` that are needed here.
#[derive(Message)]
pub struct Header {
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

impl Header {
    /// Refuses a file that is too new for either runtime: tract would only warn, and run it.
    pub fn read(file: &str, bytes: &[u8]) -> Result<Self, ModelError> {
        let header = Self::decode(bytes)
            .map_err(|error| ModelError::Onnx(file.to_owned(), error.to_string()))?;
        let opset = header.opsets.iter().map(|opset| opset.version).max().unwrap_or(0);
        check_version(file, "IR version", header.ir_version, NEWEST_IR)?;
        check_version(file, "opset", opset, NEWEST_OPSET)?;
        Ok(header)
    }

    /// Whether the graph is small, and has only [`QUICK_OPERATORS`].
    pub fn is_quick(&self, file_size: usize) -> bool {
        let nodes = self.graph.as_ref().map_or(&[][..], |graph| &graph.nodes);
        let is_small = file_size <= MOST_QUICK_BYTES && nodes.len() <= MOST_QUICK_NODES;
        is_small && nodes.iter().all(|node| QUICK_OPERATORS.contains(&node.operator.as_str()))
    }
}

fn check_version(file: &str, kind: &str, found: i64, newest: i64) -> Result<(), ModelError> {
    if found <= newest {
        return Ok(());
    }
    let what = format!("the ONNX {kind} of {file}");
    Err(ModelError::mismatch(what, format!("{newest} or lower"), found))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shipped_graphs_are_quick_and_one_with_a_loop_is_not() {
        let is_quick =
            |bytes: &[u8]| Header::read("policy.onnx", bytes).unwrap().is_quick(bytes.len());
        for model in ["madness", "tron", "duel"] {
            let path = format!("{}/models/{model}/policy.onnx", env!("CARGO_MANIFEST_DIR"));
            assert!(is_quick(&std::fs::read(path).unwrap()));
        }
        let graph = Some(Graph { nodes: vec![Node { operator: "Loop".into() }] });
        assert!(!is_quick(&Header { graph, ..Header::default() }.encode_to_vec()));
    }
}
