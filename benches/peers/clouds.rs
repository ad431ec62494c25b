//! Reading clouds, and the geometric primitives.

use objdisc::geometry::vector::dot;
use objdisc::geometry::{
    Neighborhood, Normal, NormalParams, PlaneParams, Point, connected_segments, fit_plane,
    is_finite, normals, voxel_thin,
};
use serde_json::json;

use crate::race::{Race, Result, Row, check, time};
use crate::scenes::{SCENES, Scene, on_each_scene};
use crate::worker::Peers;

pub const ROWS: &[Row] = &[
    Row { work: "read PCD, ascii", run: |peers| read(peers, "ascii") },
    Row { work: "read PCD, binary", run: |peers| read(peers, "binary") },
    Row { work: "read PCD, compressed", run: |peers| read(peers, "compressed") },
    Row { work: "voxel thinning", run: thin },
    Row { work: "normals by radius", run: normals_by_radius },
    Row {
        work: "normals of a depth frame; PCL's integral images are rougher",
        run: organised_normals,
    },
    Row { work: "normals by 20 nearest", run: normals_by_nearest },
    Row { work: "plane fit", run: plane },
    Row { work: "connected segments", run: segments },
];

/// One point in this many has its normal compared.
const STRIDE: usize = 17;

/// Races PCL and Open3D, given the name of each one's Python module.
fn against_both(
    scene: &Scene,
    ours: f64,
    mut run: impl FnMut(&str) -> Result<(f64, String)>,
) -> Result<Vec<Race>> {
    let race = |(peer, module)| {
        let (theirs, agreement) = run(module).map_err(|error| format!("{peer}: {error}"))?;
        Ok(scene.race(peer, ours, theirs, agreement))
    };
    [("PCL", "pcl"), ("Open3D", "open3d_stages")].into_iter().map(race).collect()
}

fn read(peers: &mut Peers, encoding: &str) -> Result<Vec<Race>> {
    on_each_scene(|scene| {
        let conversion = json!({ "path": scene.path(), "encoding": encoding });
        let path: String = peers.call("pcl.convert", &conversion)?.value;
        let ours = time(|| objdisc::io::read(&path))?;
        let finite = ours.value.points().iter().filter(|point| is_finite(point));
        let our_count = finite.clone().count() as f64;
        let our_sum: f64 = finite.flatten().copied().map(f64::from).sum();
        let arguments = json!({ "path": path, "has_color": ours.value.colors().is_some() });
        against_both(scene, ours.seconds, |module| {
            let theirs = peers.call::<[f64; 2]>(&format!("{module}.read"), &arguments)?;
            let [count, sum] = theirs.value;
            let agree = count == our_count && (sum - our_sum).abs() < 1e-6 * count;
            Ok((
                theirs.seconds,
                check(agree, format!("{our_count} and {count} points, with one mean"))?,
            ))
        })
    })
}

fn thin(peers: &mut Peers) -> Result<Vec<Race>> {
    on_each_scene(|scene| {
        let points = scene.points()?;
        let ours = time(|| voxel_thin(&points, scene.voxel))?;
        let arguments = json!({ "points": points, "size": scene.voxel });
        let theirs = peers.call::<usize>("small_gicp_stages.thin", &arguments)?;
        // With threads, small_gicp splits the voxels that straddle its blocks of work.
        let (a, b) = (ours.value.points.len(), theirs.value);
        let agreement = check(a.abs_diff(b) * 50 <= a, format!("{a} and {b} voxels"))?;
        Ok(vec![scene.race("small_gicp", ours.seconds, theirs.seconds, agreement)])
    })
}

fn normals_by_radius(peers: &mut Peers) -> Result<Vec<Race>> {
    on_each_scene(|scene| {
        let (points, radius) = (scene.points()?, scene.normal_radius);
        let ours = time(|| normals(&points, &facing_origin(Neighborhood::Radius(radius))))?;
        let arguments = json!({ "points": points, "radius": radius, "stride": STRIDE });
        against_both(scene, ours.seconds, |module| {
            let theirs = peers.call::<Vec<f32>>(&format!("{module}.normals"), &arguments)?;
            Ok((theirs.seconds, compare_normals(&ours.value, &theirs.value, SAME)?))
        })
    })
}

/// PCL gets the frame with its grid, and so both of the methods that need one.
fn organised_normals(peers: &mut Peers) -> Result<Vec<Race>> {
    /// The two methods average over other neighbourhoods, so only most normals are near.
    const ROUGHLY: Likeness = Likeness { degrees: 15.0, share: 0.7 };
    let (scene, path) = (&SCENES[0], SCENES[0].path());
    let (frame, radius) = (objdisc::io::read(&path)?, scene.normal_radius);
    let ours = time(|| normals(frame.points(), &facing_origin(Neighborhood::Radius(radius))))?;
    let finite = ours.value.iter().zip(frame.points()).filter(|(_, point)| is_finite(point));
    let found: Vec<_> = finite.map(|(&normal, _)| normal).collect();
    let searched = json!({ "path": path, "radius": radius, "stride": STRIDE });
    let integrated = json!({ "path": path, "stride": STRIDE });
    let race = |(peer, function, arguments, likeness)| {
        let theirs = peers.call::<Vec<f32>>(function, &arguments)?;
        let agreement = compare_normals(&found, &theirs.value, likeness)?;
        Ok(scene.race(peer, ours.seconds, theirs.seconds, agreement))
    };
    let entrants = [
        ("PCL, organised search", "pcl.organised_normals", searched, SAME),
        ("PCL, integral images", "pcl.integral_normals", integrated, ROUGHLY),
    ];
    entrants.into_iter().map(race).collect()
}

fn normals_by_nearest(peers: &mut Peers) -> Result<Vec<Race>> {
    on_each_scene(|scene| {
        let points = scene.points()?;
        let ours = time(|| normals(&points, &facing_origin(Neighborhood::Nearest(20))))?;
        let arguments = json!({ "points": points, "count": 20, "stride": STRIDE });
        let theirs = peers.call::<Vec<f32>>("small_gicp_stages.normals", &arguments)?;
        let agreement = compare_normals(&ours.value, &theirs.value, SAME)?;
        Ok(vec![scene.race("small_gicp", ours.seconds, theirs.seconds, agreement)])
    })
}

pub fn facing_origin(neighborhood: Neighborhood) -> NormalParams {
    NormalParams { neighborhood, viewpoint: Some([0.0; 3]) }
}

/// The least share of the normals that lie within an angle of each other.
struct Likeness {
    degrees: f32,
    share: f64,
}

const SAME: Likeness = Likeness { degrees: 1.0, share: 0.97 };

/// Compares where we have a normal. The peers guess one elsewhere, and break ties otherwise.
fn compare_normals(ours: &[Option<Normal>], theirs: &[f32], least: Likeness) -> Result<String> {
    let pairs = ours.iter().step_by(STRIDE).zip(theirs.as_chunks().0);
    let cosines: Vec<_> =
        pairs.filter_map(|(ours, &theirs)| Some(dot((*ours)?.direction, theirs).abs())).collect();
    let close = cosines.iter().filter(|&&cosine| cosine > least.degrees.to_radians().cos()).count();
    let share = close as f64 / cosines.len() as f64;
    let most_have_one = 2 * cosines.len() > ours.len() / STRIDE;
    check(
        most_have_one && share > least.share,
        format!("{:.1}% within {}°", 100.0 * share, least.degrees),
    )
}

fn plane_inliers(scene: &Scene, points: &[Point]) -> Result<Vec<u32>> {
    let params = PlaneParams { tolerance: Some(scene.plane_tolerance), ..PlaneParams::default() };
    Ok(fit_plane(points, &params)?.ok_or("no plane was found")?.inliers)
}

fn plane(peers: &mut Peers) -> Result<Vec<Race>> {
    on_each_scene(|scene| {
        let points = scene.points()?;
        let ours = time(|| plane_inliers(scene, &points))?;
        let arguments = json!({ "points": points, "tolerance": scene.plane_tolerance });
        against_both(scene, ours.seconds, |module| {
            let theirs = peers.call::<usize>(&format!("{module}.plane"), &arguments)?;
            let (a, b) = (ours.value.len(), theirs.value);
            Ok((theirs.seconds, check(a >= b, format!("{a} and {b} inliers"))?))
        })
    })
}

/// Splits what is left of each scan without its largest plane.
fn segments(peers: &mut Peers) -> Result<Vec<Race>> {
    on_each_scene(|scene| {
        let mut points = scene.points()?;
        for index in plane_inliers(scene, &points)? {
            points[index as usize] = [f32::NAN; 3];
        }
        points.retain(is_finite);
        let ours = time(|| connected_segments(&points, scene.gap))?;
        let sizes: Vec<_> = ours.value.iter().map(Vec::len).collect();
        let arguments = json!({ "points": points, "gap": scene.gap });
        against_both(scene, ours.seconds, |module| {
            let theirs = peers.call::<Vec<usize>>(&format!("{module}.segments"), &arguments)?;
            let evidence =
                format!("{} and {} segments, size for size", sizes.len(), theirs.value.len());
            Ok((theirs.seconds, check(sizes == theirs.value, evidence)?))
        })
    })
}
