//! Builds the playground into one HTML file, which works from any static host and from a disk.

use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use wasm_bindgen_cli_support::Bindgen;

const TARGET: &str = "wasm32-unknown-unknown";
/// The scripts that are no modules of the page.
const WORKER: &str = "worker.js";
const HOST: &str = "host.js";

fn main() -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).context("the repository has no root")?;
    let page = root.join("crates/fewest-playground/page");
    let work = root.join("target/wasm");
    let output = root.join("target/playground");

    require_target()?;
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["build", "--locked", "--package", "fewest-playground", "--profile", "playground"]);
    cargo.args(["--target", TARGET, "--target-dir"]).arg(&work);
    ensure!(cargo.current_dir(root).status()?.success(), "the WebAssembly did not build");

    let (worker, library) = bind(&work.join(TARGET).join("playground/fewest_playground.wasm"), &page.join(WORKER))?;
    let html = fs::read_to_string(page.join("index.html"))?
        .replace("/* style */", &fs::read_to_string(page.join("style.css"))?)
        .replace("{ \"imports\": {} }", &import_map(&page)?)
        .replace("<!-- worker -->", &BASE64_STANDARD.encode(worker))
        .replace("<!-- host -->", &BASE64_STANDARD.encode(fs::read(page.join(HOST))?))
        .replace("<!-- library -->", &BASE64_STANDARD.encode(gzip(&library)?));
    fs::create_dir_all(&output)?;
    fs::write(output.join("index.html"), html)?;
    println!("Open {}", output.join("index.html").display());
    Ok(())
}

/// The script behind wasm-bindgen's glue, and the WebAssembly that the glue fits.
fn bind(wasm: &Path, script: &Path) -> Result<(String, Vec<u8>)> {
    let mut bindgen = Bindgen::new();
    bindgen.input_path(wasm).no_modules(true)?.remove_name_section(true).remove_producers_section(true);
    let mut bound = bindgen.generate_output()?;
    Ok(([bound.js(), &fs::read_to_string(script)?].join("\n"), bound.wasm_mut().emit_wasm()))
}

fn gzip(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}

/// Browsers load no module from a disk, so each is given as a `data:` address.
fn import_map(page: &Path) -> Result<String> {
    let mut imports = serde_json::Map::new();
    for entry in fs::read_dir(page)? {
        let (path, name) = entry.map(|entry| (entry.path(), entry.file_name().to_string_lossy().into_owned()))?;
        if name.ends_with(".js") && ![WORKER, HOST].contains(&name.as_str()) {
            let address =
                format!("data:text/javascript;charset=utf-8;base64,{}", BASE64_STANDARD.encode(fs::read(path)?));
            imports.insert(format!("page/{name}"), address.into());
        }
    }
    Ok(serde_json::json!({ "imports": imports }).to_string())
}

/// Says what is missing before the build does so among hundreds of errors.
fn require_target() -> Result<()> {
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    let printed = rustc.args(["--print", "target-libdir", "--target", TARGET]).output().context("cannot run rustc")?;
    ensure!(
        Path::new(String::from_utf8(printed.stdout)?.trim()).is_dir(),
        "the playground needs Rust's {TARGET} target; run `rustup target add {TARGET}`, then `cargo playground` again"
    );
    Ok(())
}
