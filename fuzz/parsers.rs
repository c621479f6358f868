#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| heeded::fuzz::parse(input));
