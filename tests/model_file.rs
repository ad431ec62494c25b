//! Model files: those of earlier releases, and damaged ones.

use std::fs;
use std::path::{Path, PathBuf};

use objdisc::{ClassId, Error, ModelFault, io, scans, views};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const HEADER: usize = 28;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name)
}

/// Opens a model, and classifies with it some of the inputs that lie beside the fixture.
fn classify(
    kind: &str,
    model: &Path,
    inputs: &[&str],
) -> Result<Vec<(Option<ClassId>, f32)>, Error> {
    let inputs = inputs.iter().map(|input| fixture(kind).join(input));
    if kind.ends_with("scans") {
        let model = scans::Model::load(model)?;
        let objects = inputs.map(|input| model.classify(&io::read(input).unwrap()));
        let objects = objects.collect::<Result<Vec<_>, _>>()?.concat();
        Ok(objects.iter().map(|object| (object.class, object.confidence)).collect())
    } else {
        let model = views::Model::load(model)?;
        let objects = inputs.map(|input| model.classify(&io::read_view(input).unwrap()));
        objects.map(|object| object.map(|object| (object.class, object.confidence))).collect()
    }
}

#[test]
fn models_of_every_version_classify_as_they_did() {
    for kind in ["v1/scans", "v1/views", "v2/scans", "v2/views"] {
        let expected = fs::read_to_string(fixture(kind).join("expected.csv")).unwrap();
        let rows: Vec<Vec<_>> =
            expected.lines().skip(1).map(|row| row.split(',').collect()).collect();
        let inputs: Vec<_> = rows.iter().map(|row| row[0]).collect();
        let found = classify(kind, &fixture(kind).join("model.objdisc"), &inputs).unwrap();
        assert!(found.len() == rows.len() && rows.len() >= 3);
        for (row, (class, confidence)) in rows.iter().zip(found) {
            assert_eq!(class, row[1].parse().ok().map(ClassId), "{row:?}");
            assert!(
                (confidence - row[2].parse::<f32>().unwrap()).abs() < 0.02,
                "{row:?}: {confidence}"
            );
        }
    }
    let model = scans::Model::load(fixture("v1/scans/model.objdisc")).unwrap();
    assert_eq!(model.catalogue().name(ClassId(0)).as_deref(), Some("first"));
    let model = scans::Model::load(fixture("v2/scans/model.objdisc")).unwrap();
    assert!(model.uses_color() && model.uses_intensity());
    assert_eq!(
        model.catalogue().labeled().next().map(|(class, _)| class),
        model.catalogue().find("first")
    );
}

#[test]
fn a_version_1_model_goes_on_learning_and_takes_labels() {
    let mut model = scans::Model::load(fixture("v1/scans/model.objdisc")).unwrap();
    let scan = scans::Scan::new(&io::read(fixture("v1/scans/0.pcd")).unwrap(), model.params());
    let label = scans::Label { scan: 0, segment: 0, name: "mine".into() };
    let objects = model.learn_labeled(&[scan.unwrap()], &[label], objdisc::UNWATCHED).unwrap();
    assert_eq!(model.catalogue().name(objects[0].class.unwrap()).as_deref(), Some("mine"));
    assert!(model.catalogue().find("first").is_some());
    model.validate().unwrap();
}

#[test]
fn each_fault_has_its_own_message() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("office.objdisc");
    let whole = fs::read(fixture("v1/scans/model.objdisc")).unwrap();
    let changed = |at: usize| [&whole[..at], &[whole[at] ^ 2], &whole[at + 1..]].concat();
    for (bytes, cause) in [
        (b"x,y,z\n".to_vec(), "not an objdisc model"),
        (Vec::new(), "cut short"),
        (whole[..20].to_vec(), "cut short"),
        (whole[..whole.len() - 1].to_vec(), "cut short"),
        (sealed(&changed(8), &whole[HEADER..]), "version 3, newer"),
        (changed(8), "damaged"),
        (changed(12), "damaged"),
        (changed(18), "damaged"),
        (changed(500), "damaged"),
        ([&whole[..], b"\n"].concat(), "damaged"),
        (fs::read(fixture("v1/views/model.objdisc")).unwrap(), "a model of views"),
    ] {
        fs::write(&path, bytes).unwrap();
        let message = scans::Model::load(&path).unwrap_err().to_string();
        assert!(message.contains("office.objdisc") && message.contains(cause), "{message}");
    }
}

#[cfg(unix)]
#[test]
fn saving_through_a_link_changes_the_model_behind_it_and_keeps_it_private() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let [real, link] = ["real", "link"].map(|name| folder.path().join(name));
    fs::write(&real, "earlier").unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o600)).unwrap();
    symlink(&real, &link).unwrap();
    let model = scans::Model::load(fixture("v1/scans/model.objdisc")).unwrap();
    model.save(&link).unwrap();
    assert!(link.is_symlink() && scans::Model::load(&real).unwrap() == model);
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o600);
}

/// A file whose header vouches for `body`, so that damage reaches the decoder and the model.
fn sealed(header: &[u8], body: &[u8]) -> Vec<u8> {
    let words = [body.len() as u32, crc32fast::hash(body)].map(u32::to_le_bytes);
    let header = [&header[..16], words.as_flattened()].concat();
    [&header[..], &crc32fast::hash(&header).to_le_bytes(), body].concat()
}

#[test]
fn damage_behind_a_good_checksum_gives_a_result_or_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.objdisc");
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    for (kind, input) in [("v1/scans", "0.pcd"), ("v2/scans", "0.pcd"), ("v2/views", "0.png")] {
        let whole = fs::read(fixture(kind).join("model.objdisc")).unwrap();
        let (header, body) = whole.split_at(HEADER);
        assert!(sealed(header, body) == whole);
        let mut refused = 0;
        for round in 0..600 {
            let mut body = body.to_vec();
            // The settings and sizes at the start are a small part of the file, but the riskiest.
            let at = rng.random_range(0..if round % 2 == 0 { 64 } else { body.len() - 4 });
            match round % 5 {
                0 => body.truncate(at),
                1 => drop(body.splice(at..at, [253, 0, 0, 0, 64, 0, 0, 0, 0])),
                2 => body[at..at + 4].fill(rng.random_range(0..2) * 255),
                _ => body[at] = rng.random(),
            }
            fs::write(&path, sealed(header, &body)).unwrap();
            let result = classify(kind, &path, &[input]);
            refused += u32::from(matches!(
                result,
                Err(Error::ModelFile { fault: ModelFault::Damaged(_), .. })
            ));
        }
        assert!(refused >= 120, "every cut, at least, is refused");
    }
}
