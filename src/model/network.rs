//! One ONNX file, run through `ort`.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use ort::session::builder::GraphOptimizationLevel;
use ort::session::{Session, SessionInputValue};
use ort::value::{Outlet, PrimitiveTensorElementType, Tensor, TensorRef};

use super::error::ModelError;
use super::onnx_file::Header;
use super::rows::Rows;
use super::runtime;

/// ONNX Runtime keeps a memory plan for every shape of input, so a session that has met this many
/// is replaced.
const MOST_SHAPES: usize = 500;
/// No network has more inputs.
const MOST_INPUTS: usize = 3;

pub struct Network {
    file: String,
    bytes: Vec<u8>,
    /// It is a small graph that cannot loop, so it answers soon.
    pub is_quick: bool,
    /// Whether its inputs have few enough shapes for a memory plan to be used twice.
    plans_memory: bool,
    /// A session runs one request at a time, so the pool grows to one for each busy thread.
    idle: Mutex<Vec<PooledSession>>,
}

struct PooledSession {
    session: Session,
    /// The shapes that it has been given, each as the number of rows of every input.
    shapes: BTreeSet<[usize; MOST_INPUTS]>,
}

pub struct Input<'a> {
    pub name: &'static str,
    pub rows: &'a Rows,
}

#[derive(Clone, Copy)]
pub struct Output {
    pub name: &'static str,
    /// The number of values that it must have.
    pub length: usize,
}

impl Network {
    pub fn new(
        file: &str,
        bytes: Vec<u8>,
        inputs: &[&str],
        outputs: &[&str],
    ) -> Result<Self, ModelError> {
        Self::unopened(file, bytes)?.opened(inputs, outputs)
    }

    /// For [`Self::run_into`], whose inputs seldom have the same shape twice.
    pub fn for_batches(
        file: &str,
        bytes: Vec<u8>,
        inputs: &[&str],
        outputs: &[&str],
    ) -> Result<Self, ModelError> {
        Self { plans_memory: false, ..Self::unopened(file, bytes)? }.opened(inputs, outputs)
    }

    fn unopened(file: &str, bytes: Vec<u8>) -> Result<Self, ModelError> {
        let is_quick = Header::read(file, &bytes)?.is_quick(bytes.len());
        let (file, idle) = (file.to_owned(), Mutex::default());
        Ok(Self { file, bytes, is_quick, plans_memory: true, idle })
    }

    fn opened(self, inputs: &[&str], outputs: &[&str]) -> Result<Self, ModelError> {
        let pooled = self.open_session()?;
        self.check_names("inputs", inputs, pooled.session.inputs())?;
        self.check_names("outputs", outputs, pooled.session.outputs())?;
        self.put_back(pooled);
        Ok(self)
    }

    fn check_names(
        &self,
        side: &str,
        expected: &[&str],
        found: &[Outlet],
    ) -> Result<(), ModelError> {
        let found: Vec<&str> = found.iter().map(Outlet::name).collect();
        if found == expected {
            return Ok(());
        }
        let what = format!("the {side} of {}", self.file);
        Err(ModelError::mismatch(what, expected.join(", "), found.join(", ")))
    }

    fn open_session(&self) -> Result<PooledSession, ModelError> {
        let runtime = runtime::start()?;
        let open = || -> ort::Result<Session> {
            let mut builder = Session::builder(&runtime.environment)?
                .with_optimization_level(GraphOptimizationLevel::All)?;
            if runtime.library.is_some() {
                // The graphs are too small to share out, so extra threads would only spin.
                builder = (builder.with_intra_threads(1)?.with_inter_threads(1)?)
                    .with_intra_op_spinning(false)?
                    .with_inter_op_spinning(false)?
                    .with_memory_pattern(self.plans_memory)?;
            }
            builder.commit_from_memory(&self.bytes)
        };
        let session = open().map_err(|error| self.failure(&error))?;
        Ok(PooledSession { session, shapes: BTreeSet::new() })
    }

    fn take_session(&self) -> Result<PooledSession, ModelError> {
        let idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        idle.map_or_else(|| self.open_session(), Ok)
    }

    fn put_back(&self, pooled: PooledSession) {
        if pooled.shapes.len() < MOST_SHAPES {
            self.idle.lock().unwrap_or_else(PoisonError::into_inner).push(pooled);
        }
    }

    fn failure(&self, error: &ort::Error) -> ModelError {
        let one_line = error.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
        ModelError::Onnx(self.file.clone(), one_line)
    }

    /// The values of each of `outputs`. They are finite, and as many as asked for.
    pub fn run<const N: usize>(
        &self,
        inputs: &[Input],
        outputs: [Output; N],
    ) -> Result<[Vec<f32>; N], ModelError> {
        let mut pooled = self.take_session()?;
        let row_count = |index: usize| inputs.get(index).map_or(0, |input| input.rows.len());
        pooled.shapes.insert(std::array::from_fn(row_count));
        let results = evaluate(&mut pooled.session, inputs, outputs);
        self.put_back(pooled);
        let results = results.map_err(|error| self.failure(&error))?;
        for (values, output) in results.iter().zip(outputs) {
            self.check_values(output, values)?;
        }
        Ok(results)
    }

    /// Writes the values of each of `outputs` over its buffer. They are not checked.
    pub fn run_into<'v>(
        &self,
        inputs: impl FnOnce() -> ort::Result<Vec<(&'static str, SessionInputValue<'v>)>>,
        outputs: &[&str],
        buffers: &mut [Vec<f32>],
    ) -> Result<(), ModelError> {
        let mut pooled = self.take_session()?;
        let run = || -> ort::Result<()> {
            let computed = pooled.session.run(inputs()?)?;
            for (buffer, output) in buffers.iter_mut().zip(outputs) {
                computed[*output].try_extract_tensor::<f32>()?.1.clone_into(buffer);
            }
            Ok(())
        };
        let result = run();
        self.put_back(pooled);
        result.map_err(|error| self.failure(&error))
    }

    /// They must be finite, and as many as asked for.
    pub fn check_values(&self, output: Output, values: &[f32]) -> Result<(), ModelError> {
        if values.len() != output.length {
            let what = format!("the length of {} in {}", output.name, self.file);
            return Err(ModelError::mismatch(what, output.length, values.len()));
        }
        if !values.iter().all(|value| value.is_finite()) {
            return Err(ModelError::NotFinite(self.file.clone()));
        }
        Ok(())
    }
}

/// An input that borrows its values.
pub fn view<T, const RANK: usize>(
    shape: [usize; RANK],
    values: &[T],
) -> ort::Result<SessionInputValue<'_>>
where
    T: PrimitiveTensorElementType + Clone + std::fmt::Debug + 'static,
{
    Ok(TensorRef::from_array_view((shape, values))?.into())
}

fn evaluate<const N: usize>(
    session: &mut Session,
    inputs: &[Input],
    outputs: [Output; N],
) -> ort::Result<[Vec<f32>; N]> {
    let mut named_tensors = Vec::with_capacity(inputs.len());
    for Input { name, rows } in inputs {
        let values: Vec<f32> = rows.bits().iter().map(|&bit| f32::from(bit)).collect();
        let tensor = Tensor::from_array(([rows.len(), rows.width()], values))?;
        named_tensors.push((*name, SessionInputValue::from(tensor)));
    }
    let computed = session.run(named_tensors)?;
    let mut results = std::array::from_fn(|_| Vec::new());
    for (result, output) in results.iter_mut().zip(outputs) {
        let (_shape, values) = computed[output.name].try_extract_tensor::<f32>()?;
        *result = values.to_vec();
    }
    Ok(results)
}
