//! Markov decision processes without fuel, against Storm's sound method. Neither side is timed while
//! it reads the model.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use mimav::fuel::ChainFile;
use mimav_benches::{Target, best_of, python_peer, report, report_ratio, timed};

use crate::Storm;

/// A file, a target, and a reward that may be empty.
type Question = [String; 3];

pub(crate) fn run(data: Option<&Path>) -> Result<()> {
    let mut ratios = Vec::new();
    if let Some(folder) = data.map(|data| data.join("mdp")) {
        let table = std::fs::read_to_string(folder.join("expected.csv"))?;
        // Storm does not read PRISM's .tra files.
        for row in table.lines().skip(1).filter(|row| row.contains(".drn,")) {
            let mut cells = row.split(',').map(str::to_owned);
            ratios.extend(compare(&folder, &[(); 3].map(|()| cells.next().unwrap_or_default()))?);
        }
    }
    let folder = std::env::temp_dir().join("mimav-exported-mdps");
    std::fs::create_dir_all(&folder)?;
    let exported: Vec<Question> = python_peer("storm_mdp.py", &["export", text(&folder)?])?;
    for question in &exported {
        ratios.extend(compare(&folder, question)?);
    }
    let mean =
        (ratios.iter().map(|ratio: &f64| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    let basis = format!("{} questions", ratios.len());
    report(
        "fuel: MDPs, Storm's time over ours, geometric mean",
        mean,
        Target::AtLeast(2.0),
        &basis,
    );
    Ok(())
}

fn text(path: &Path) -> Result<&str> {
    path.to_str().context("the path is not UTF-8")
}

/// Storm's time over ours, for the greatest and for the least value.
fn compare(folder: &Path, [name, target, reward]: &Question) -> Result<Vec<f64>> {
    let (path, reader) = (folder.join(name), ChainFile::<f64>::reader());
    let answers: [Storm; 2] =
        python_peer("storm_mdp.py", &["check", text(&path)?, target, reward])?;
    let file = if reward.is_empty() { reader } else { reader.reward(reward) }.open(&path)?;
    let mut ratios = Vec::new();
    for (storm, aim) in answers.iter().zip(["greatest", "least"]) {
        let builder = file.process_to_target(target)?;
        let process = if aim == "least" { builder.minimise() } else { builder }.build()?;
        let runs = (1.0 / timed(|| process.solve(0)).1).clamp(1.0, 20.0) as u32;
        let (plan, seconds) = best_of(runs, || process.solve(0));
        let (ours, theirs) = (plan?.value(file.start(), 0)?.as_f64(), storm.value.parse::<f64>()?);
        let agrees = ours == theirs || (ours - theirs).abs() <= 2e-6 * theirs.abs().max(1e-3);
        ensure!(agrees, "{name}: the {aim} value is {ours}, but Storm has {theirs}");
        let what = format!("fuel: {name}, {aim} for {target} {reward}, Storm's time over ours");
        report_ratio(&what, storm.seconds, seconds, Target::AtLeast(1.0));
        ratios.push(storm.seconds / seconds);
    }
    Ok(ratios)
}
