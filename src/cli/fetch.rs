//! The `fetch` command.

use std::path::PathBuf;
use std::process::ExitCode;

use edgarmill::fetch::{Client, Mirror, Selection, Settings};

#[derive(clap::Args)]
pub struct Args {
    /// The mirror's folder, which `run` takes as an input
    #[arg(long, short, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let client = Client::new(&args.settings)?.with_hooks(super::terminal::hooks());
    let report = Mirror::new(client, &args.out).update(&args.selection, &mut ())?;
    Ok(ExitCode::from(u8::from(report.failed > 0)))
}
