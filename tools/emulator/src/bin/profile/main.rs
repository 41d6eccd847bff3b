//! Runs any ROM with scripted keys, and shows where its cycles and memory go.

mod source;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use dimetric_emulator::{Gba, Keys, Profile, Region, Rom};

const USAGE: &str = "usage: ./run profile ROM [STEP...]

ROM is the name of one of this repository's, an ELF file or a .gba file.";
const STEPS: &str = include_str!("steps.txt");

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let result = match arguments[..] {
        [] | ["-h" | "--help"] => {
            println!("{USAGE}\n{STEPS}");
            Ok(())
        }
        [rom] => run(rom, &["wait=60", "mark", "wait=120"]),
        [rom, ref steps @ ..] => run(rom, steps),
    };
    if let Err(error) = result {
        eprintln!("error: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn run(rom: &str, steps: &[&str]) -> Result<()> {
    let rom = match Path::new(rom).is_file() || rom.contains(['/', '.']) {
        true => Rom::open(rom)?,
        false => Rom::build(rom)?,
    };
    let mut profiler = Profiler {
        gba: Gba::new(&rom),
        rom,
        mark: 0,
        recording: steps.iter().any(|step| step.starts_with("gif=")),
        shown: false,
    };
    profiler.gba.allow_errors();
    profiler.mark();
    for step in steps {
        let logged = profiler.gba.log().len();
        (profiler.step(step)).with_context(|| format!("in the step `{step}`"))?;
        for line in &profiler.gba.log()[logged..] {
            println!("log: {line}");
        }
    }
    if !profiler.shown {
        profiler.step("functions")?;
    }
    match profiler.gba.errors() {
        [] => Ok(()),
        errors => bail!("the ROM went wrong:\n  {}", errors.join("\n  ")),
    }
}

struct Profiler {
    gba: Gba,
    rom: Rom,
    mark: usize,
    recording: bool,
    shown: bool,
}

impl Profiler {
    fn mark(&mut self) {
        self.mark = self.gba.frames_run();
        self.gba.start_profile();
        if self.recording {
            self.gba.start_recording(3);
        }
    }

    fn step(&mut self, step: &str) -> Result<()> {
        let (verb, value) = step.split_once('=').unwrap_or((step, ""));
        match verb {
            "wait" => drop(self.gba.run(value.parse()?)),
            "tap" => drop(self.gba.tap(value.parse()?)),
            "hold" => {
                let (keys, frames) = value.split_once(':').context("expected KEYS:N")?;
                self.gba.hold(keys.parse::<Keys>()?, frames.parse()?);
            }
            "mark" => self.mark(),
            _ => {
                self.shown = true;
                self.show(verb, value)?;
            }
        }
        Ok(())
    }

    fn show(&mut self, verb: &str, value: &str) -> Result<()> {
        let profile = self.gba.profile();
        match verb {
            "frames" => println!("{}", self.gba.frames_since(self.mark)),
            "functions" => {
                let rows = if value.is_empty() { 30 } else { value.parse()? };
                println!("{}\n{profile:.rows$}", self.gba.frames_since(self.mark));
            }
            "inlined" | "lines" | "code" => show_source(&self.rom, profile, verb, value)?,
            "spans" => {
                for (name, spans) in self.gba.all_spans() {
                    let sum: u64 = spans.iter().copied().map(u64::from).sum();
                    let (count, worst) = (spans.len() as u64, spans.iter().max().unwrap_or(&0));
                    println!("{name}: {count} times, mean {}, worst {worst}", sum / count);
                }
            }
            "memory" => show_memory(&self.gba),
            "png" => self.gba.screen().save_png(value),
            "gif" if self.recording => {
                self.gba.take_recording().save_gif(value, 2);
                self.gba.start_recording(3);
            }
            _ => bail!("there is no such step\n\n{STEPS}"),
        }
        Ok(())
    }
}

fn show_source(rom: &Rom, profile: &Profile, verb: &str, text: &str) -> Result<()> {
    let source = source::Source::new(rom.elf())?;
    let instructions = profile.instructions(text);
    let each_frame = |count: u64| count as f64 / profile.frames() as f64;
    if verb == "code" {
        println!("address   cycles/frame  runs/frame  source");
        for (address, cycles, runs) in instructions {
            let (cycles, runs) = (each_frame(cycles), each_frame(runs));
            let (line, _) = source.locate(address);
            println!("{address:08x}  {cycles:12.1}  {runs:10.1}  {line}");
        }
        return Ok(());
    }
    let groups = profile.grouped(|address| {
        (instructions.binary_search_by_key(&address, |found| found.0)).ok()?;
        let (line, function) = source.locate(address);
        Some(if verb == "lines" { line } else { function })
    });
    println!("cycles/frame  source");
    for (name, cycles) in groups.iter().take(40) {
        println!("{:12.0}  {name}", each_frame(*cycles));
    }
    Ok(())
}

fn show_memory(gba: &Gba) {
    let symbols = gba.symbols();
    for (name, region) in [("IWRAM", Region::Iwram), ("EWRAM", Region::Ewram)] {
        println!("{name}: {} bytes", symbols.bytes_in(region));
        for symbol in symbols.in_region(region).iter().take(30) {
            println!("{:8}  {}", symbol.size, symbol.name);
        }
    }
    for thunk in symbols.iwram_thunks() {
        println!("call out of IWRAM: {}", thunk.name);
    }
    println!(
        "stack: {} bytes at its deepest, with {} to spare",
        gba.stack_used(),
        gba.stack_margin()
    );
}
