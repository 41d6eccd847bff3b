//! Times the baker on the host: `./run bench-bake [MAP…]`.
//!
//! With no arguments it bakes generated maps of hills, water and trees, with the default turn.

use dimetric_bake::Options;
use dimetric_bake::internal::{bake_scene, import, report, write_file};
use std::path::{Path, PathBuf};
use std::time::Instant;

/// A scene `side` cells square.
fn hills(side: u32) -> String {
    let height = |x: u32, y: u32| {
        let (x, y) = (f64::from(x), f64::from(y));
        (3.0 + 3.0 * (x * 0.31).sin() * (y * 0.23).cos() + 1.5 * (x * 0.11 + y * 0.4).sin()) as u32
    };
    let (mut heights, mut trees) = (String::new(), String::new());
    for y in 0..side {
        for x in 0..side {
            heights += &match height(x, y) {
                0 => "0~ ".into(),
                steps => format!("{steps} "),
            };
            if height(x, y) > 0 && (x * 7 + y * 13) % 29 == 0 {
                trees += &format!("[{x}, {y}], ");
            }
        }
        heights.push('\n');
    }
    format!("[grid]\nheights = '''\n{heights}'''\n[[prop]]\nkind = 'tree'\nat = [{trees}]")
}

fn time(path: &Path) -> dimetric_bake::Result<()> {
    let start = Instant::now();
    let scene = import::load(path)?;
    let importing = start.elapsed().as_secs_f64();
    let map = bake_scene(&scene, &Options::default())?;
    let (seconds, threads) = (start.elapsed().as_secs_f64(), rayon::current_num_threads());
    // Only Linux says so here.
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    println!(
        "{}: {seconds:.2} s on {threads} threads, {importing:.3} of them importing; the most memory so far is {}\n{}",
        map.map().name(),
        peak.unwrap_or("not known").trim(),
        report(&map)
    );
    map.warnings()
        .iter()
        .for_each(|warning| println!("warning: {warning}"));
    println!();
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Cargo runs a benchmark in its package's folder.
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let arguments = std::env::args().skip(1).filter(|it| !it.starts_with("--"));
    let mut maps: Vec<PathBuf> = arguments.map(|it| root.join(it)).collect();
    let folder = tempfile::tempdir()?;
    if maps.is_empty() {
        for side in [14, 64, 128] {
            let path = folder.path().join(format!("hills-{side}.toml"));
            write_file(&path, hills(side).as_bytes())?;
            maps.push(path);
        }
    }
    Ok(maps.iter().try_for_each(|path| time(path))?)
}
