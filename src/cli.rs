//! The command line.

use std::ffi::OsString;
use std::io::{self, Write};
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use clap::builder::FalseyValueParser;
use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};
use morph::{
    Backend, Compilation, Destination, Error, MorphJsError, Options, Product, Runnable, TypeMode,
    bench,
};

/// Compiles ordinary TypeScript to native executables.
#[derive(Parser)]
#[command(name = "morph", version, arg_required_else_help = true)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
pub struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
    /// The program to translate
    #[arg(required = true)]
    file: Option<PathBuf>,
    /// The form to write it in
    #[arg(long, required = true, value_name = "FORM")]
    to: Option<Form>,
    /// Where to write; `-` is stdout [default: FILE with the form's extension]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// With `--to cpp`: write the module's exports as a library, with a header beside OUT
    #[arg(long)]
    lib: bool,
    /// The library's namespace [default: FILE's name]
    #[arg(long, requires = "lib", value_name = "NAME")]
    namespace: Option<String>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Subcommand)]
enum Command {
    /// Compile a program to a standalone executable
    Build {
        /// The program's entry module
        file: PathBuf,
        /// The executable to write [default: FILE without its extension]
        #[arg(short, long, value_name = "EXE")]
        output: Option<PathBuf>,
        /// The code generator
        #[arg(long, value_enum, default_value_t)]
        backend: Backend,
        #[command(flatten)]
        flags: Flags,
    },
    /// Compile a program and run it
    Run {
        /// The program's entry module
        file: PathBuf,
        /// The code generator
        #[arg(long, value_enum, default_value_t = Backend::Cranelift)]
        backend: Backend,
        #[command(flatten)]
        flags: Flags,
        /// Arguments for the program
        #[arg(last = true, value_name = "ARGS")]
        arguments: Vec<OsString>,
    },
    /// Compile and run inputs one by one, as they are typed
    Repl(Typing),
    /// List whatever keeps a program from compiling
    Check {
        /// The program's entry module
        file: PathBuf,
        /// Print the problems to stdout, as JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        flags: Flags,
    },
    /// Show what was decided for each variable and allocation, and what costs most
    Explain {
        /// The program's entry module
        file: PathBuf,
        /// Print the report as JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        flags: Flags,
    },
    /// Time programs under Morph and under its peers
    Bench(Bench),
    /// Print the flags that Morph's C++ is built with
    Config(Config),
}

#[derive(Clone, Copy, ValueEnum)]
enum Form {
    /// C++20, to read and to build with the flags from `morph config`
    Cpp,
    /// JavaScript-level SSA, with what inference proved
    Nir,
    /// Machine-level SSA, with explicit ownership
    Mir,
    /// Optimised LLVM IR
    #[cfg(feature = "llvm")]
    Llvm,
}

#[derive(Clone, Copy, ValueEnum)]
enum Annotations {
    /// They never change a result
    Infer,
    /// A value that contradicts one is refused, or throws a TypeError
    Strict,
}

#[derive(Clone, Copy, ValueEnum)]
enum Denied {
    /// The cycle collector
    Cycles,
}

#[derive(Args)]
struct Typing {
    /// What annotations mean
    #[arg(long = "type", value_enum, default_value = "infer", value_name = "MODE")]
    annotations: Annotations,
}

impl Typing {
    fn mode(&self) -> TypeMode {
        match self.annotations {
            Annotations::Infer => TypeMode::Infer,
            Annotations::Strict => TypeMode::Strict,
        }
    }
}

#[derive(Args)]
struct Flags {
    #[command(flatten)]
    typing: Typing,
    /// Use no whole-program facts: a slower program with the same behaviour
    #[arg(long)]
    no_infer: bool,
    /// Compile FILE as a global script, whose `this` is `globalThis`, rather than as a module
    #[arg(long)]
    script: bool,
    /// Refuse a program that would need this
    #[arg(long, value_enum, value_name = "WHAT", conflicts_with = "no_infer")]
    deny: Option<Denied>,
    /// Print the time of each phase to stderr
    #[arg(long)]
    timings: bool,
    /// Make the program exit with status 97 if it has leaked objects when it ends
    #[arg(long)]
    check_leaks: bool,
    /// Leave the executable unstripped, for a profiler
    #[arg(long, hide = true, env = "MORPH_KEEP_SYMBOLS", value_parser = FalseyValueParser::new())]
    keep_symbols: bool,
}

#[derive(Args)]
#[group(required = true)]
struct Config {
    /// The flags for compiling
    #[arg(long)]
    cxxflags: bool,
    /// The flags for linking, which go after the objects
    #[arg(long)]
    libs: bool,
}

#[derive(Args)]
struct Bench {
    /// The programs to time
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// How often to run each; the best time counts
    #[arg(long, default_value = "3", value_name = "N")]
    runs: NonZeroU32,
    /// The peers to compare with [default: all that are on the PATH]
    #[arg(long, value_delimiter = ',')]
    peers: Vec<bench::Peer>,
    /// The backends to time [default: all that can build here]
    #[arg(long, value_delimiter = ',')]
    backends: Vec<Backend>,
    /// Stop a build or a run that takes longer than this
    #[arg(long, default_value = "300", value_name = "SECONDS")]
    timeout: NonZeroU32,
    /// Arguments for every program
    #[arg(last = true, value_name = "ARGS")]
    arguments: Vec<OsString>,
}

impl CommandLine {
    /// Gives the program, if there is one to run.
    pub fn run(self) -> Result<Option<Runnable>, Error> {
        match (self.command, self.file, self.to) {
            (Some(Command::Run { file, backend, flags, arguments }), ..) => {
                let mut compilation = flags.start();
                let program = compilation.make_runnable(&file, backend, arguments)?;
                flags.finish(&compilation);
                return Ok(Some(program));
            }
            (Some(Command::Build { file, output, backend, flags }), ..) => {
                let output = output.unwrap_or_else(|| file.with_extension(""));
                flags.compile(&file, Product::Executable(backend), Some(output))?;
            }
            (Some(Command::Check { file, json: false, flags }), ..) => {
                flags.compile(&file, Product::Verdict, None)?;
            }
            (Some(Command::Check { file, flags, .. }), ..) => {
                let error = flags.compile(&file, Product::Verdict, None).err();
                let problems =
                    error.as_ref().map_or(Vec::new(), |error| MorphJsError::of(error).problems);
                Destination::print(
                    format!("{:#}\n", serde_json::json!({ "problems": problems })).as_bytes(),
                )?;
                std::process::exit(error.map_or(0, |error| error.exit_status().into()));
            }
            (Some(Command::Explain { file, json, flags }), ..) => {
                flags.compile(&file, Product::Explanation { as_json: json }, Some("-".into()))?;
            }
            (Some(Command::Repl(typing)), ..) => {
                std::process::exit(morph::repl::run(typing.mode())?)
            }
            (Some(Command::Bench(bench)), ..) => bench.run()?,
            (Some(Command::Config(config)), ..) => config.run()?,
            (None, Some(file), Some(Form::Cpp)) if self.lib => {
                let output = self.output.unwrap_or_else(|| file.with_extension("cpp"));
                self.flags.write_library(&file, self.namespace, output)?;
            }
            (None, ..) if self.lib => Self::command()
                .error(ErrorKind::ArgumentConflict, "`--lib` needs `--to cpp`")
                .exit(),
            (None, Some(file), Some(form)) => {
                let (product, extension) = match form {
                    Form::Cpp => (Product::Cpp, "cpp"),
                    Form::Nir => (Product::Nir, "nir"),
                    Form::Mir => (Product::Mir, "mir"),
                    #[cfg(feature = "llvm")]
                    Form::Llvm => (Product::Llvm, "ll"),
                };
                let output = self.output.unwrap_or_else(|| file.with_extension(extension));
                self.flags.compile(&file, product, Some(output))?;
            }
            (None, ..) => unreachable!("without a subcommand, clap requires FILE and --to"),
        }
        Ok(None)
    }
}

impl Flags {
    fn start(&self) -> Compilation {
        let mut compilation = Compilation::new(Options {
            infer: !self.no_infer,
            type_mode: self.typing.mode(),
            denies_cycles: self.deny.is_some(),
            check_leaks: self.check_leaks,
            keep_symbols: self.keep_symbols,
        });
        compilation.inputs.entry_is_script = self.script;
        compilation
    }

    fn finish(&self, compilation: &Compilation) {
        if self.timings {
            tell(&compilation.timings.to_string());
        }
    }

    fn write_library(
        &self,
        file: &Path,
        namespace: Option<String>,
        output: PathBuf,
    ) -> Result<(), Error> {
        let mut compilation = self.start();
        let name =
            namespace.unwrap_or_else(|| file.file_stem().unwrap_or_default().display().to_string());
        let (library, _) =
            compilation.make_library(file, &morph::cpp::library::namespace(&name))?;
        tell(&compilation.warnings);
        let header = output.with_extension("hpp");
        let header_name = header.file_name().unwrap_or_default().display().to_string();
        if output.as_os_str() == "-" {
            Destination::print(library.whole().as_bytes())?;
        } else if header == output || header_name.contains(['"', '\n', '\\']) {
            let cause = io::Error::other("an `#include` cannot name the header that goes with it");
            return Err(Error::Unwritable { path: output, cause });
        } else {
            for (path, text) in [
                (output, library.source(&header_name)),
                (header, library.header(&compilation.style)),
            ] {
                Destination::File(path).write(text.as_bytes(), false, &compilation.inputs)?;
            }
        }
        self.finish(&compilation);
        Ok(())
    }

    fn compile(&self, file: &Path, product: Product, output: Option<PathBuf>) -> Result<(), Error> {
        let mut compilation = self.start();
        let bytes = compilation.produce(file, product)?;
        tell(&compilation.warnings);
        if let Some(output) = output {
            let is_stdout = output.as_os_str() == "-";
            let destination =
                if is_stdout { Destination::Stdout } else { Destination::File(output) };
            let is_executable = matches!(product, Product::Executable(_));
            destination.write(&bytes, is_executable, &compilation.inputs)?;
        }
        self.finish(&compilation);
        Ok(())
    }
}

impl Config {
    fn run(self) -> Result<(), Error> {
        let support = morph::cpp::Support::unpack()?;
        let mut flags = Vec::new();
        flags.extend(if self.cxxflags { support.compiler_flags() } else { Vec::new() });
        flags.extend(if self.libs { support.linker_flags() } else { Vec::new() });
        // Make and CMake read the words as a shell does.
        let is_plain = |letter: char| letter.is_alphanumeric() || "+,-./:=@_".contains(letter);
        let quoted = |flag: String| {
            if flag.chars().all(is_plain) {
                flag
            } else {
                format!("'{}'", flag.replace('\'', r"'\''"))
            }
        };
        let line = flags.into_iter().map(quoted).collect::<Vec<_>>().join(" ") + "\n";
        Destination::print(line.as_bytes())
    }
}

impl Bench {
    fn run(self) -> Result<(), Error> {
        let compiler = std::env::current_exe()
            .map_err(|cause| Error::CannotRun { program: "morph".to_owned(), cause })?;
        let settings = bench::Settings {
            compiler,
            peers: self.peers,
            backends: self.backends,
            runs: self.runs.get(),
            timeout_seconds: self.timeout.get(),
            arguments: self.arguments,
        };
        let announce = |file: &Path| tell(&format!("timing {}\n", file.display()));
        let report = bench::run(&self.files, &settings, announce)?;
        let text = if self.json { report.to_json() } else { bench::tables(&report) };
        Destination::print(text.as_bytes())?;
        match report.failures() {
            0 => Ok(()),
            count => Err(Error::BenchmarksFailed(count)),
        }
    }
}

/// Writes to stderr. Unlike `eprint!` it does not panic if that fails, as there is no one to tell.
pub fn tell(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}
