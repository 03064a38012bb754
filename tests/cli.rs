//! The command line keeps its contract: results on standard output, causes on standard error, and
//! the exit codes 0, 1 and 2.
#![cfg(test)]

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

const SUCCESS: i32 = 0;
const REFUSED_INPUT: i32 = 1;
const WRONG_CALL: i32 = 2;

/// Tests expect errors on particular lines of this, so its layout matters.
const SCENE: &str = r#"{"format": 1, "solver": "wave",
 "set": {"water.c2": 0.03, "water.friction": 0.001},
 "entities": [
  {"kind": "source", "at": [0, 0], "fluid": "water", "rate": 600},
  {"kind": "pump", "at": [1, 0], "facing": "east"},
  {"kind": "pipe", "at": [3, 0], "amount": 50},
  {"kind": "drain", "at": [4, 0], "label": "out"}]}"#;

/// A temporary folder to run in, which at first holds only `scene.json`.
struct Folder(TempDir);

struct Output {
    stdout: String,
    stderr: String,
}

impl Folder {
    fn with_scene(text: &str) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::write(folder.path("scene.json"), text).unwrap();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fluidbox"));
        command.args(arguments.split(' ')).current_dir(&self.0);
        command
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names =
            Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
        names.sort();
        names
    }

    /// Runs `fluidbox` and checks its exit code. A call that fails must print no results.
    #[track_caller]
    fn call(&self, arguments: &str, exit_code: i32) -> Output {
        let output = self.command(arguments).output().unwrap();
        let stdout = String::from_utf8(output.stdout).unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert_eq!(
            output.status.code(),
            Some(exit_code),
            "{arguments}: {stderr}"
        );
        assert!(
            exit_code == SUCCESS || stdout.is_empty(),
            "{arguments}: {stdout}"
        );
        Output { stdout, stderr }
    }

    /// The JSON report of a call that must give no warning.
    #[track_caller]
    fn report(&self, arguments: &str) -> Value {
        let output = self.call(&format!("{arguments} --json"), SUCCESS);
        assert_eq!(output.stderr, "");
        serde_json::from_str(&output.stdout).unwrap()
    }

    /// The message of a call whose input must be refused.
    #[track_caller]
    fn error(&self, arguments: &str) -> String {
        self.call(arguments, REFUSED_INPUT).stderr
    }
}

/// An object's keys in their order, with spaces between them.
fn keys(object: &Value) -> String {
    let keys: Vec<&str> = object
        .as_object()
        .unwrap()
        .keys()
        .map(String::as_str)
        .collect();
    keys.join(" ")
}

#[test]
fn the_report_has_the_promised_keys() {
    let report = Folder::with_scene(SCENE).report("run scene.json --ticks 600");
    let number = |pointer| report.pointer(pointer).and_then(Value::as_f64).unwrap();
    assert_eq!(
        keys(&report),
        "tick solver hash ms_per_tick ledger fluids counts combat probes power_mw caveats"
    );
    assert_eq!(report["tick"], 600);
    assert_eq!(report["solver"], "wave");
    assert!(report["hash"].is_string());
    assert!(number("/ms_per_tick") > 0.0);
    assert_eq!(
        report["counts"],
        json!({"entities": 4, "boxes": 4, "systems": 2, "particles": 0, "biters": 0})
    );
    assert_eq!(number("/ledger/initial"), 50.0);
    assert_eq!(number("/ledger/produced"), 6000.0);
    assert_eq!(number("/ledger/lost"), 0.0);
    assert_eq!(
        number("/ledger/consumed") + number("/ledger/stored"),
        6050.0
    );
    assert_eq!(keys(&report["probes"]["out"]), "fluid amount flow total");
    assert_eq!(report["probes"]["out"]["fluid"], "water");
    assert_eq!(number("/probes/out/amount"), 0.0);
    assert!((number("/probes/out/flow") - 600.0).abs() < 0.02);
}

#[test]
fn the_text_report_has_the_counts_the_ledger_the_mean_rates_and_the_probes() {
    let output = Folder::with_scene(SCENE).call("run scene.json --ticks 600", SUCCESS);
    let lines: Vec<&str> = output.stdout.lines().collect();
    let [heading, counts, ledger, _, means, _, probe] = lines.try_into().unwrap();
    assert!(heading.starts_with("tick 600 under wave, "), "{heading}");
    assert_eq!(
        counts,
        "4 entities, 4 boxes, 2 systems, 0 particles, 0 biters"
    );
    assert!(
        ledger.starts_with("water: initial 50.00, produced 6000.00, "),
        "{ledger}"
    );
    assert!(means.ends_with("drained 596/s"), "{means}");
    assert_eq!(probe, "out     600.00/s       0.00 units of water");
}

#[test]
fn a_saved_run_carries_on_to_the_same_hash_on_any_threads() {
    let folder = Folder::with_scene(SCENE);
    let whole = folder.report("run scene.json --ticks 50 --threads 1");
    folder.report("run scene.json --ticks 20 --save scene.json");
    let resumed = folder.report("run scene.json --ticks 30 --threads 3");
    for key in ["tick", "hash", "ledger", "probes"] {
        assert_eq!(resumed[key], whole[key], "{key}");
    }
}

#[test]
fn solver_and_set_replace_starting_values() {
    let hash = |scene: &str, flags: &str| {
        let report = Folder::with_scene(scene).report(&format!("run scene.json {flags}"));
        report["hash"].clone()
    };
    let replaced = hash(SCENE, "--ticks 9 --solver three-pass --set water.c2=0.2");
    let edited = SCENE.replace("wave", "three-pass").replace("0.03", "0.2");
    assert_eq!(replaced, hash(&edited, "--ticks 9"));
    assert_ne!(replaced, hash(SCENE, "--ticks 9 --solver three-pass"));
}

#[test]
fn the_csv_has_a_row_a_tick_and_keeps_labels_as_text() {
    let folder = Folder::with_scene(&SCENE.replace("\"out\"", "\"=out\""));
    folder.report("run scene.json --ticks 5 --csv log.csv");
    let log = folder.read("log.csv");
    assert_eq!(log.lines().next(), Some("tick,'=out amount,'=out flow/s"));
    assert_eq!(log.lines().count(), 6);
}

#[test]
fn the_csv_has_columns_for_the_probes_that_events_add() {
    let events = r#"], "events": [
     {"tick": 2, "change": [3, 0], "to": {"label": "changed"}},
     {"tick": 3, "place": {"kind": "pipe", "at": [9, 9], "label": "placed"}}]}"#;
    let folder = Folder::with_scene(&SCENE.replace("]}", events));
    folder.report("run scene.json --ticks 1 --csv log.csv");
    let log = folder.read("log.csv");
    let [heading, row] = Vec::from_iter(log.lines()).try_into().unwrap();
    assert_eq!(
        heading,
        "tick,changed amount,changed flow/s,out amount,out flow/s,placed amount,placed flow/s"
    );
    assert!(row.starts_with("1,,,") && row.ends_with(",,"), "{row}");
}

#[test]
fn a_refused_event_warns_and_is_skipped() {
    let events = r#"], "events": [{"tick": 2, "remove": [9, 9]}]}"#;
    let folder = Folder::with_scene(&SCENE.replace("]}", events));
    let warning = folder.call("run scene.json --ticks 5", SUCCESS).stderr;
    assert!(warning.contains("tick 2"), "{warning}");
    assert!(warning.contains("nothing stands at [9, 9]"), "{warning}");
}

#[test]
fn a_refused_file_exits_with_1_and_names_the_cause() {
    for (from, to, cause) in [
        ("}]}", "", "line 7: the file is cut short"),
        (
            "\"amount\"",
            "\"amuont\"",
            "line 6: unknown key \"amuont\"; did you mean \"amount\"?",
        ),
        (
            "\"pipe\"",
            "\"pipes\"",
            "line 6: there is no kind \"pipes\"; did you mean \"pipe\"?",
        ),
        (
            "[3, 0]",
            "[2, 0]",
            "line 6: the pipe at [2, 0] overlaps the pump at [1, 0]; move or remove",
        ),
        (
            "0.001",
            "0.9",
            "line 2: water.friction cannot be 0.9; use a number from 0 to 0.5",
        ),
    ] {
        let error = Folder::with_scene(&SCENE.replace(from, to)).error("run scene.json --ticks 1");
        assert!(error.contains("scene.json"), "{error}");
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn other_refused_input_exits_with_1_and_leaves_the_scene_as_it_was() {
    let folder = Folder::with_scene(SCENE);
    // The file is sparse, so it takes no room on the disk.
    let huge = File::create(folder.path("huge.json")).unwrap();
    huge.set_len((2 << 30) + 1).unwrap();
    for (arguments, cause) in [
        ("missing.json", "missing.json: there is no such file"),
        ("huge.json", "limit of 2 GiB"),
        (
            "scene.json --set water.c2=9 --save scene.json",
            "water.c2 cannot be 9",
        ),
        (
            "scene.json --set water.fricton=0",
            "did you mean \"water.friction\"",
        ),
        (
            "scene.json --save scene.json --csv scene.json/log.csv",
            "log.csv",
        ),
    ] {
        let error = folder.error(&format!("run {arguments} --ticks 1"));
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(folder.read("scene.json"), SCENE);
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 2);
}

#[test]
fn the_csv_may_not_replace_the_scene() {
    let folder = Folder::with_scene(SCENE);
    for flags in ["--csv ./scene.json", "--csv both --save both"] {
        let error = folder.error(&format!("run scene.json --ticks 1 {flags}"));
        assert!(error.contains("another"), "{error}");
    }
    assert_eq!(folder.read("scene.json"), SCENE);
}

#[test]
fn an_exported_scene_imports_with_the_promised_keys() {
    let folder = Folder::with_scene(SCENE);
    let string = folder.call("export scene.json --game 1.1", SUCCESS).stdout;
    fs::write(folder.path("string.txt"), string).unwrap();

    let dry = folder.report("import string.txt -o imported.json");
    assert_eq!(
        keys(&dry),
        "label version solver game counts kept skipped modded notes"
    );
    assert_eq!(dry["solver"], "legacy");
    assert_eq!(
        dry["kept"],
        json!({"infinity-pipe": 2, "pipe": 1, "pump": 1})
    );
    let fed = folder.report("import string.txt -o imported.json --feed");
    assert_eq!(
        fed["feeds"],
        json!({"sources": 0, "drains": 0, "wagons": 0, "primed": 0})
    );
}

#[test]
fn explain_gives_the_rates_and_a_fix_that_a_scene_can_take_as_its_events() {
    let text = include_str!("../saves/refinery.json");
    let explained = |events: &Value| {
        let mut scene: Value = serde_json::from_str(text).unwrap();
        scene["events"] = events.clone();
        for event in scene["events"].as_array_mut().unwrap() {
            event["tick"] = json!(0);
        }
        Folder::with_scene(&scene.to_string()).report("explain scene.json")
    };
    let before = explained(&json!([]));
    assert_eq!(
        keys(&before),
        "tick steady power_mw fluids items recipes findings caveats"
    );
    let finding = &before["findings"][0];
    assert_eq!(
        keys(finding),
        "cause fluid at machines working intended text fix fix_text working_after"
    );
    assert_eq!(finding["cause"], "cut");
    assert_eq!(finding["at"], json!([[28, 12]]));

    let after = explained(&finding["fix"]);
    assert_eq!(after["steady"], true);
    assert_eq!(keys(&after["fluids"]["crude-oil"]), "made used fed drained");
    for (found, expected) in [
        (&after["fluids"]["crude-oil"]["used"], 60.0),
        (&after["items"]["plastic-bar"], 3.3),
        (&after["recipes"][0]["working"], 0.75),
        (&finding["working_after"], 0.75),
    ] {
        assert!(
            (found.as_f64().unwrap() / expected - 1.0).abs() < 0.01,
            "{found}, not {expected}"
        );
    }
}

#[test]
fn explain_feeds_a_blueprint_string() {
    let folder = Folder::with_scene(
        r#"{"format": 1, "entities": [{"kind": "chemical-plant", "at": [0, 0], "recipe": "lubricant"}]}"#,
    );
    fs::write(
        folder.path("string.txt"),
        folder.call("export scene.json", SUCCESS).stdout,
    )
    .unwrap();
    let text = folder.call("explain string.txt", SUCCESS).stdout;
    assert!(
        text.contains("lubricant: made 10.0/s, drained 10.0/s"),
        "{text}"
    );
    assert!(text.ends_with("Every machine works.\n"), "{text}");
}

#[test]
fn a_rule_file_is_followed_by_every_subcommand_and_its_fault_is_placed() {
    let folder = Folder::with_scene(SCENE);
    fs::write(
        folder.path("rule.txt"),
        "\u{feff}param most = 2 in 0..9\r\nflow = most\r\n",
    )
    .unwrap();
    let report = folder
        .report("run scene.json --ticks 600 --rule rule.txt --set water.most=3 --save saved.json");
    assert_eq!(report["solver"], "rule");
    assert_eq!(report["probes"]["out"]["flow"], 180.0);
    assert_eq!(
        folder.report("explain saved.json")["fluids"]["water"]["drained"],
        180.0
    );
    assert_eq!(
        folder.report("explain scene.json --rule rule.txt")["fluids"]["water"]["drained"],
        120.0
    );
    let table = folder
        .call(
            "sweep --rule rule.txt --lengths 3 --set most=1,5 --csv",
            SUCCESS,
        )
        .stdout;
    assert!(table.contains("\nwater,rule,open,5,3,300,"), "{table}");

    assert!(
        folder
            .error("run scene.json --ticks 1 --rule rule.txt --solver wave")
            .contains("leave out --solver")
    );
    fs::write(folder.path("rule.txt"), "flow = 1 +").unwrap();
    assert!(
        folder
            .error("run scene.json --ticks 1 --rule rule.txt")
            .contains("rule.txt: line 1, column 11")
    );
}

#[test]
fn a_wrong_call_exits_with_2() {
    let folder = Folder::with_scene(SCENE);
    for arguments in [
        "run scene.json",
        "run scene.json --ticks -1",
        "run scene.json --ticks 1 --solver waev",
        "run scene.json --ticks 1 --threads 0",
        "run scene.json --ticks 1 --set c2",
        "bench no-such-case",
    ] {
        folder.call(arguments, WRONG_CALL);
    }
}

#[test]
fn a_reader_that_has_gone_from_either_stream_does_not_lose_the_save() {
    let folder = Folder::with_scene(r#"{"format": 1, "events": [{"tick": 0, "remove": [9, 9]}]}"#);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = folder.command("run scene.json --ticks 5000 --csv - --save out.json");
    assert!(
        command
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(folder.report("run out.json --ticks 0")["tick"], 5000);
}

#[test]
fn a_dash_is_a_standard_stream_to_every_flag() {
    let folder = Folder::with_scene(SCENE);
    let csv = folder.call("run scene.json --ticks 2 --csv -", SUCCESS);
    assert!(csv.stdout.starts_with("tick,out amount,") && csv.stdout.lines().count() == 3);
    assert!(csv.stderr.starts_with("tick 2 under wave"));

    fs::write(
        folder.path("string.txt"),
        folder.call("export scene.json", SUCCESS).stdout,
    )
    .unwrap();
    for writes_a_scene in [
        "import string.txt -o -",
        "run scene.json --ticks 2 --save -",
    ] {
        fs::write(
            folder.path("piped.json"),
            folder.call(writes_a_scene, SUCCESS).stdout,
        )
        .unwrap();
        let piped = File::open(folder.path("piped.json")).unwrap();
        let output = folder
            .command("run - --ticks 1")
            .stdin(piped)
            .output()
            .unwrap();
        assert!(
            String::from_utf8(output.stdout)
                .unwrap()
                .contains("4 entities"),
            "{writes_a_scene}"
        );
    }
    assert!(
        folder
            .error("run scene.json --ticks 2 --csv - --save -")
            .contains("cannot both")
    );
    assert!(
        folder
            .error("hand-over scene.json -o -")
            .contains("standard output")
    );
    assert_eq!(folder.names(), ["piped.json", "scene.json", "string.txt"]);
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_leaves_no_hidden_file() {
    use std::os::unix::process::ExitStatusExt;
    const SIGINT: i32 = 2;
    let folder = Folder::with_scene(SCENE);
    // The tests may be a background job, which ignores the signal.
    let mut command = Command::new("env");
    command
        .args(["--default-signal=INT", env!("CARGO_BIN_EXE_fluidbox")])
        .current_dir(&folder.0);
    let mut child = command
        .args("run scene.json --ticks 999999999999 --save out.json --csv log.csv".split(' '))
        .spawn()
        .unwrap();
    while folder.names().len() < 3 {
        assert_eq!(child.try_wait().unwrap(), None);
    }
    let mut interrupt = Command::new("sh");
    assert!(
        interrupt
            .args(["-c", &format!("kill -INT {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(child.wait().unwrap().signal(), Some(SIGINT));
    assert_eq!(folder.names(), ["scene.json"]);
}
