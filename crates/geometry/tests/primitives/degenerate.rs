//! Clouds on which a careless method takes quadratic time, and parameters that must be refused.

use objdisc_geometry::{
    Error, NearestSearch, Neighborhood, NormalParams, PlaneParams, Point, RadiusSearch,
    connected_segments, fit_plane, normals, spacing, voxel_thin,
};

use crate::clouds::{lattice, sheet, spoil};

/// What every primitive makes of a cloud at one length.
#[derive(Debug, PartialEq)]
struct Counts {
    voxels: usize,
    normals: [usize; 2],
    inliers: Option<usize>,
    segments: usize,
}

fn counts(points: &[Point], length: f32) -> Counts {
    let found = |neighborhood| normals(points, &NormalParams { neighborhood, viewpoint: None });
    let fit = fit_plane(points, &PlaneParams::default()).unwrap();
    Counts {
        voxels: voxel_thin(points, length).unwrap().points.len(),
        normals: [Neighborhood::Radius(length), Neighborhood::Nearest(10)]
            .map(|neighborhood| found(neighborhood).unwrap().iter().flatten().count()),
        inliers: fit.map(|fit| fit.inliers.len()),
        segments: connected_segments(points, length).unwrap().len(),
    }
}

#[test]
fn an_empty_or_wholly_missing_cloud_gives_empty_results() {
    for points in [vec![], vec![[f32::NAN; 3]; 5000]] {
        let nothing = Counts { voxels: 0, normals: [0; 2], inliers: None, segments: 0 };
        assert_eq!((counts(&points, 1.0), spacing(&points)), (nothing, None));
    }
}

#[test]
fn a_million_copies_of_one_point() {
    let points = vec![[1.0, 2.0, 3.0]; 1_000_000];
    assert_eq!(
        counts(&points, 0.1),
        Counts { voxels: 1, normals: [0; 2], inliers: None, segments: 1 }
    );
    let search = NearestSearch::new(&points).unwrap();
    assert!(points.iter().step_by(10).all(|&point| search.nearest(point, 3).len() == 3));
}

#[test]
fn a_long_line() {
    let points: Vec<_> = (0..200_000).map(|at| [1.0, 0.5, 0.25].map(|v| v * at as f32)).collect();
    let expected = Counts { voxels: 50_000, normals: [0; 2], inliers: None, segments: 1 };
    assert_eq!(counts(&points, 4.0), expected);
}

#[test]
fn a_perfect_plane_with_one_point_at_1e30() {
    let mut points = lattice(400, 1.0, 5.0);
    points.insert(777, [1e30; 3]);
    let on_plane = 400 * 400;
    let expected = Counts {
        voxels: 200 * 200 + 1,
        normals: [on_plane; 2],
        inliers: Some(on_plane),
        segments: 2,
    };
    assert_eq!(counts(&points, 2.0), expected);
}

#[test]
fn results_do_not_depend_on_the_number_of_threads() {
    let points = spoil(sheet(150_000, 1));
    let run = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let plane = fit_plane(&points, &PlaneParams::default());
            let normals = normals(&points, &NormalParams::default());
            (voxel_thin(&points, 0.01), normals, plane, connected_segments(&points, 0.006))
        })
    };
    let alone = run(1);
    assert!(run(2) == alone && run(8) == alone);
}

#[test]
fn bad_lengths_are_refused_by_name() {
    let points = sheet(10, 0);
    for bad in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        let by_radius = NormalParams { neighborhood: Neighborhood::Radius(bad), viewpoint: None };
        let plane = |params| fit_plane(&points, &params).err();
        let refusals = [
            ("the voxel size", voxel_thin(&points, bad).err()),
            ("the search radius", RadiusSearch::new(&points, bad).err()),
            ("the normals' radius", normals(&points, &by_radius).err()),
            ("the gap", connected_segments(&points, bad).err()),
            ("the gap", plane(PlaneParams { gap: Some(bad), ..Default::default() })),
            (
                "the plane tolerance",
                plane(PlaneParams { tolerance: Some(bad), ..Default::default() }),
            ),
        ];
        for (name, error) in refusals {
            let expected = format!("{name} is {bad}, but must be finite and above zero");
            assert_eq!(error.unwrap().to_string(), expected);
        }
    }
}

#[test]
fn other_bad_parameters_are_refused() {
    let points = sheet(10, 0);
    for count in [0, 2, usize::MAX] {
        let params = NormalParams { neighborhood: Neighborhood::Nearest(count), viewpoint: None };
        assert!(matches!(normals(&points, &params), Err(Error::Parameter { .. })));
    }
    let lost = NormalParams { viewpoint: Some([f32::NAN; 3]), ..Default::default() };
    assert!(matches!(normals(&points, &lost), Err(Error::Vector { .. })));
    let plane = |params| fit_plane(&points, &params);
    let no_axis = PlaneParams { axis: Some([0.0; 3]), ..Default::default() };
    assert!(matches!(plane(no_axis), Err(Error::Vector { .. })));
    let no_tilt = PlaneParams { max_tilt: f32::NAN, ..Default::default() };
    assert!(matches!(plane(no_tilt), Err(Error::Parameter { .. })));
    assert!(matches!(connected_segments(&points, 1e30), Err(Error::Parameter { .. })));
}
