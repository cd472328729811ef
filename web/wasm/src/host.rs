//! What the worker's script provides.

use std::sync::Once;

use serde::Serialize;

mod imported {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        pub safe fn send(start: *const u8, length: usize);
        pub safe fn panicked(start: *const u8, length: usize);
        pub safe fn now() -> f64;
    }
}

/// Adds a byte string to the reply.
pub fn send(bytes: &[u8]) {
    imported::send(bytes.as_ptr(), bytes.len());
}

pub fn send_json(value: &impl Serialize) {
    send(&serde_json::to_vec(value).expect("it is plain data"));
}

/// In milliseconds.
pub fn now() -> f64 {
    imported::now()
}

/// A panic ends in a trap, which has no message of its own.
pub fn report_panics() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        std::panic::set_hook(Box::new(|panic| {
            let message = panic.to_string();
            imported::panicked(message.as_ptr(), message.len());
        }));
    });
}
