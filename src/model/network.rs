//! One ONNX file, run through `ort`.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use ort::session::builder::GraphOptimizationLevel;
use ort::session::{Session, SessionInputValue};
use ort::value::{Outlet, Tensor};

use super::error::ModelError;
use super::rows::Rows;
use super::{onnx_file, runtime};

/// ONNX Runtime keeps a memory plan for every shape of input, so a session that has met this many is replaced.
const MOST_SHAPES: usize = 500;

pub struct Network {
    file: String,
    bytes: Vec<u8>,
    /// It is a small graph that cannot loop.
    pub is_plain: bool,
    /// A session runs one request at a time, so there are as many as there have been threads at work.
    idle: Mutex<Vec<PooledSession>>,
}

struct PooledSession {
    session: Session,
    /// The numbers of rows that it has been given.
    shapes: BTreeSet<[usize; 3]>,
}

pub struct Input<'a> {
    pub name: &'static str,
    pub rows: &'a Rows,
}

impl Network {
    pub fn new(
        file: &str,
        bytes: Vec<u8>,
        inputs: &[&str],
        outputs: &[&str],
    ) -> Result<Self, ModelError> {
        let is_plain = onnx_file::check(file, &bytes)?;
        let network = Self { file: file.to_owned(), bytes, is_plain, idle: Mutex::default() };
        let session = network.open_session()?;
        for (side, expected, found) in
            [("inputs", inputs, session.inputs()), ("outputs", outputs, session.outputs())]
        {
            let found: Vec<&str> = found.iter().map(Outlet::name).collect();
            if found != expected {
                return Err(ModelError::mismatch(
                    format!("the {side} of {file}"),
                    expected.join(", "),
                    found.join(", "),
                ));
            }
        }
        network.put_back(PooledSession { session, shapes: BTreeSet::new() });
        Ok(network)
    }

    fn open_session(&self) -> Result<Session, ModelError> {
        let runtime = runtime::start()?;
        let open = || -> ort::Result<Session> {
            let mut builder = Session::builder(&runtime.environment)?
                .with_optimization_level(GraphOptimizationLevel::All)?;
            if runtime.library.is_some() {
                // Extra threads would only spin.
                builder = (builder.with_intra_threads(1)?.with_inter_threads(1)?)
                    .with_intra_op_spinning(false)?
                    .with_inter_op_spinning(false)?
                    .with_memory_pattern(true)?;
            }
            builder.commit_from_memory(&self.bytes)
        };
        open().map_err(|error| self.failure(&error))
    }

    fn put_back(&self, pooled: PooledSession) {
        if pooled.shapes.len() < MOST_SHAPES {
            self.idle.lock().unwrap_or_else(PoisonError::into_inner).push(pooled);
        }
    }

    fn failure(&self, error: &ort::Error) -> ModelError {
        ModelError::Onnx(
            self.file.clone(),
            error.to_string().split_whitespace().collect::<Vec<_>>().join(" "),
        )
    }

    /// Each output is given by its name and its length.
    pub fn run<const N: usize>(
        &self,
        inputs: &[Input],
        outputs: [(&str, usize); N],
    ) -> Result<[Vec<f32>; N], ModelError> {
        let idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let mut pooled = idle.map_or_else(
            || {
                self.open_session()
                    .map(|session| PooledSession { session, shapes: BTreeSet::new() })
            },
            Ok,
        )?;
        pooled.shapes.insert(std::array::from_fn(|input| {
            inputs.get(input).map_or(0, |input| input.rows.len())
        }));
        let values = evaluate(&mut pooled.session, inputs, outputs.map(|(name, _)| name));
        self.put_back(pooled);
        let values = values.map_err(|error| self.failure(&error))?;
        for (values, (name, length)) in values.iter().zip(outputs) {
            if values.len() != length {
                return Err(ModelError::mismatch(
                    format!("the length of {name} in {}", self.file),
                    length,
                    values.len(),
                ));
            }
            if !values.iter().all(|value| value.is_finite()) {
                return Err(ModelError::NotFinite(self.file.clone()));
            }
        }
        Ok(values)
    }
}

fn evaluate<const N: usize>(
    session: &mut Session,
    inputs: &[Input],
    names: [&str; N],
) -> ort::Result<[Vec<f32>; N]> {
    let tensor = |Input { name, rows }: &Input| {
        let values: Vec<f32> = rows.bits().iter().map(|&bit| f32::from(bit)).collect();
        Ok((
            *name,
            SessionInputValue::from(Tensor::from_array(([rows.len(), rows.width()], values))?),
        ))
    };
    let outputs = session.run(inputs.iter().map(tensor).collect::<ort::Result<Vec<_>>>()?)?;
    let mut values = std::array::from_fn(|_| Vec::new());
    for (values, name) in values.iter_mut().zip(names) {
        *values = outputs[name].try_extract_tensor::<f32>()?.1.to_vec();
    }
    Ok(values)
}
