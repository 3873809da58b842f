//! `wasm-bindgen --target web --out-dir FOLDER MODULE`, in the version that the lock file has for the
//! page. That spares installing the tool: `bindgen MODULE FOLDER`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, module, folder] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: bindgen MODULE FOLDER".into());
    };
    Ok(wasm_bindgen_cli_support::Bindgen::new().input_path(module).web(true)?.generate(folder)?)
}
