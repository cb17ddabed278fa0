//! Reading job files.

use std::fs;
use std::path::Path;

use edgarmill::job::Plan;
use edgarmill::job_file::Job;
use tempfile::TempDir;

/// Reads the text as the file `jobs/job.toml`.
fn job(root: &TempDir, text: &str, flags: Plan) -> anyhow::Result<Job> {
    let path = root.path().join("jobs/job.toml");
    fs::create_dir_all(path.parent().unwrap())?;
    fs::write(&path, text)?;
    Job::read(&path, flags)
}

#[test]
fn paths_start_at_the_file_and_flags_win() {
    let text =
        "inputs = ['../in', 's3://b/k']\nout = 'set'\nforms = ['10-K']\nsince = 2020-01-02\nuntil = '2021-01-02'";
    let root = tempfile::tempdir().unwrap();
    let at = |path| root.path().canonicalize().unwrap().join(path).display().to_string();
    let plan = job(&root, text, Plan::default()).unwrap().plan;
    assert_eq!((plan.inputs, plan.out), (vec![at("in"), "s3://b/k".into()], at("jobs/set")));
    assert_eq!((plan.filter.since, plan.filter.until), ("2020-01-02".parse().ok(), "2021-01-02".parse().ok()));
    let plan = job(&root, text, Plan { out: "here".into(), ..Plan::default() }).unwrap().plan;
    assert_eq!((&*plan.out, plan.filter.forms), ("here", vec!["10-K".into()]));
}

#[test]
fn an_unknown_key_or_a_bad_value_is_named() {
    let cases = [
        ("form = ['10-K']", "unknown field `form`"),
        ("[fetch]\nmirror = 'm'\ndrop = true", "unknown field `drop`"),
        ("[audit]\nout = 'a'\nforms = []", "unknown field `forms`"),
        ("tables = ['fact']", "unknown variant `fact`"),
        ("since = 20200102", "YYYY-MM-DD"),
    ];
    for (text, expected) in cases {
        let error = format!("{:#}", job(&tempfile::tempdir().unwrap(), text, Plan::default()).unwrap_err());
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn the_bundled_jobs_are_valid() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("jobs");
    for name in ["sample", "nightly", "backfill", "reports"] {
        let job = Job::read(&folder.join(name).with_extension("toml"), Plan::default()).unwrap();
        assert_eq!(job.fetch.is_some(), job.plan.inputs.is_empty(), "{name}");
    }
}
