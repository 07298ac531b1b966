//! `ort` 2.0.0-rc.14 asks for the type of every output and never frees it: some 600 bytes a
//! decision.
//!
//! It only reads the type of an output that is not a tensor, so for a tensor none is allocated
//! here. rc.15 has no such leak, and this file can go when `ort-tract` allows that version.

use std::ptr::NonNull;
use std::sync::OnceLock;

use ort::sys::{OrtApi, OrtStatusPtr, OrtTypeInfo, OrtValue};

type GetTypeInfo =
    unsafe extern "system" fn(*const OrtValue, *mut *mut OrtTypeInfo) -> OrtStatusPtr;

static ORIGINAL: OnceLock<GetTypeInfo> = OnceLock::new();

pub fn apply(api: OrtApi) -> OrtApi {
    ORIGINAL.get_or_init(|| api.GetTypeInfo);
    OrtApi { GetTypeInfo: type_unless_tensor, ..api }
}

unsafe extern "system" fn type_unless_tensor(
    value: *const OrtValue,
    out: *mut *mut OrtTypeInfo,
) -> OrtStatusPtr {
    let mut is_tensor = 0;
    // SAFETY: the arguments are `ort`'s own, for the function that this one stands in for.
    unsafe {
        let status = (ort::api().IsTensor)(value, &raw mut is_tensor);
        match ORIGINAL.get() {
            Some(original) if is_tensor == 0 => original(value, out),
            _ => {
                *out = NonNull::dangling().as_ptr();
                status
            }
        }
    }
}
