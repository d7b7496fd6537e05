//! KeraScreen for folders of files. It moves bytes and runs the networks; the other crates decide.

mod analyze;
mod backbone;
mod bench;
mod corvis;
mod drawn;
mod files;
mod follow_up;
mod keratoconus;
mod own;
mod pack;
mod review;
mod split;
mod teach;
mod testing;

use std::io::{Error, ErrorKind};
use std::process::ExitCode;

use clap::Parser;

/// Corneal screening for research. Not a certified medical device.
#[derive(Parser)]
#[command(name = "kerascreen", version)]
enum Command {
    /// Look for corneal lesions in photos
    Analyze(analyze::Options),
    /// Time a network on this machine's GPU
    Bench(bench::Options),
    /// Compare a pack with another, or with a reader's answers, by McNemar and DeLong
    Compare {
        #[command(flatten)]
        options: testing::Options,
        #[command(flatten)]
        rival: testing::Rival,
    },
    /// Screen for keratoconus with the Corvis ST
    #[command(subcommand)]
    Corvis(corvis::Command),
    /// Download the pretrained weights. No other command uses the network
    Fetch(kerascreen_weights::Weights),
    /// Tell bacterial from fungal keratitis by two visits
    FollowUp(follow_up::Options),
    /// Fit or inspect a model pack
    #[command(subcommand)]
    Pack(pack::Command),
    /// Share labelled photos among training, validation and testing, for fine-tuning
    Split(split::Options),
    /// Fit and test a pack on your own labelled photos or table
    Teach(teach::Options),
    /// Test a pack on labelled photos or a table that it has not learned from
    Test(testing::Options),
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Analyze(options) => analyze::run(&options),
        Command::Bench(options) => bench::run(&options).map(|()| ExitCode::SUCCESS),
        Command::Compare { options, rival } => {
            testing::run(&options, Some(&rival)).map(|()| ExitCode::SUCCESS)
        }
        Command::Corvis(command) => corvis::run(command),
        Command::Fetch(weights) => backbone::fetch(&weights).map(|()| ExitCode::SUCCESS),
        Command::FollowUp(options) => follow_up::run(&options),
        Command::Split(options) => split::run(&options).map(|()| ExitCode::SUCCESS),
        Command::Pack(command) => pack::run(command).map(|()| ExitCode::SUCCESS),
        Command::Teach(options) => teach::run(&options).map(|()| ExitCode::SUCCESS),
        Command::Test(options) => testing::run(&options, None).map(|()| ExitCode::SUCCESS),
    };
    result.unwrap_or_else(|error| {
        // A reader such as `head` has simply seen enough.
        if error.downcast_ref().map(Error::kind) != Some(ErrorKind::BrokenPipe) {
            eprintln!("error: {error:#}");
        }
        ExitCode::from(2)
    })
}
