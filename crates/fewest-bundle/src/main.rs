//! Builds the playground into one HTML file, which works from any static host and from a disk.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use lzma_rust2::{LzmaOptions, LzmaWriter};
use wasm_bindgen_cli_support::Bindgen;

const TARGET: &str = "wasm32-unknown-unknown";
/// The scripts that are no modules of the page.
const SCRIPTS: [&str; 2] = ["worker.js", "host.js"];

fn main() -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).context("the repository has no root")?;
    let (output, work) = (root.join("target/playground"), root.join("target/wasm"));
    let mut cargo = cargo(&root.join("target/playground-rust"))?;
    cargo.args(["build", "--locked", "--profile", "playground", "--target", TARGET, "--target-dir"]).arg(&work);
    cargo.args(["--package", "fewest-playground", "--package", "fewest-unpack"]);
    ensure!(cargo.current_dir(root).status()?.success(), "the WebAssembly did not build");

    let (built, page) = (work.join(TARGET).join("playground"), root.join("crates/fewest-playground/page"));
    let (worker, library) = bind(&built.join("fewest_playground.wasm"), &page.join(SCRIPTS[0]))?;
    let (host, unpacker) = bind(&built.join("fewest_unpack.wasm"), &page.join(SCRIPTS[1]))?;
    let html = fs::read_to_string(page.join("index.html"))?
        .replace("/* style */", &fs::read_to_string(page.join("style.css"))?)
        .replace("{ \"imports\": {} }", &import_map(&page)?)
        .replace("<!-- worker -->", &BASE64_STANDARD.encode(worker))
        .replace("<!-- host -->", &BASE64_STANDARD.encode(host))
        .replace("<!-- unpacker -->", &BASE64_STANDARD.encode(unpacker))
        .replace("<!-- library -->", &BASE64_STANDARD.encode(pack(&library)?));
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

fn pack(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut options = LzmaOptions::with_preset(6);
    // Instructions are not aligned, and instances of one generic function are long repeats.
    (options.pb, options.nice_len) = (0, 273);
    let mut writer = LzmaWriter::new_use_header(Vec::new(), &options, Some(bytes.len() as u64))?;
    writer.write_all(bytes)?;
    Ok(writer.finish()?)
}

/// Browsers load no module from a disk, so each is given as a `data:` address.
fn import_map(page: &Path) -> Result<String> {
    let mut imports = serde_json::Map::new();
    for entry in fs::read_dir(page)? {
        let (path, name) = entry.map(|entry| (entry.path(), entry.file_name().to_string_lossy().into_owned()))?;
        if name.ends_with(".js") && !SCRIPTS.contains(&name.as_str()) {
            let address =
                format!("data:text/javascript;charset=utf-8;base64,{}", BASE64_STANDARD.encode(fs::read(path)?));
            imports.insert(format!("page/{name}"), address.into());
        }
    }
    Ok(serde_json::json!({ "imports": imports }).to_string())
}

/// A `cargo` that can build for the target: the usual one, or failing that conda-forge's, installed in `spare`.
fn cargo(spare: &Path) -> Result<Command> {
    let succeeds = |command: &mut Command| command.stdin(Stdio::null()).status().is_ok_and(|status| status.success());
    let libraries = Command::new("rustc").args(["--print", "target-libdir", "--target", TARGET]).output()?.stdout;
    let has_target = PathBuf::from(String::from_utf8(libraries)?.trim()).is_dir();
    let has_spare = spare.join("lib/rustlib").join(TARGET).is_dir();
    if has_target || (!has_spare && succeeds(Command::new("rustup").args(["target", "add", TARGET]))) {
        return Ok(Command::new("cargo"));
    }
    if !has_spare {
        eprintln!("rustup cannot add {TARGET}; installing Rust from conda-forge in {}", spare.display());
        let mut install = Command::new("micromamba");
        install.args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"]).arg(spare);
        install.args([concat!("rust>=", env!("CARGO_PKG_RUST_VERSION")), &format!("rust-std-{TARGET}")]);
        ensure!(succeeds(&mut install), "Rust's {TARGET} target is needed; `rustup target add {TARGET}` installs it");
    }
    let mut cargo = Command::new(spare.join("bin/cargo"));
    cargo.env("RUSTC", spare.join("bin/rustc"));
    Ok(cargo)
}
