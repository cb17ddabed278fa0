#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| edgarmill_fuzz::envelope(bytes));
