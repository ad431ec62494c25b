use image::{Rgba, RgbaImage};
use objdisc::sim::{TurntableParams, turntable};

use crate::Desk;

fn desk_with_views() -> Desk {
    let desk = Desk::new();
    let params = TurntableParams { objects: 3, views_each: 12, ..TurntableParams::default() };
    for (at, seen) in turntable(&params).unwrap().iter().enumerate() {
        let (colors, mask) = (seen.view.colors().unwrap(), seen.view.mask().unwrap());
        let (width, height) = (seen.view.grid().width as u32, seen.view.grid().height as u32);
        let image = RgbaImage::from_fn(width, height, |x, y| {
            let pixel = (y * width + x) as usize;
            let [red, green, blue] = colors[pixel];
            Rgba([red, green, blue, 255 * u8::from(mask[pixel])])
        });
        image.save(desk.path(&format!("views/{at}.png"))).unwrap();
    }
    desk
}

#[test]
fn a_view_model_classifies_what_it_discovered() {
    let desk = desk_with_views();
    assert!(
        desk.ok("views views --classes 3 --out out").contains("36 views: 3 classes, 0 unknown")
    );
    assert!(desk.text("out/views.csv").starts_with("file,class,confidence"));
    for command in ["classify", "learn"] {
        desk.ok(&format!("{command} out/model.objdisc views --out seen"));
        assert_eq!(desk.column("seen/views.csv", "class"), desk.column("out/views.csv", "class"));
    }
}

#[test]
fn a_bad_image_is_named() {
    let desk = desk_with_views();
    RgbaImage::new(8, 8).save(desk.path("views/clear.png")).unwrap();
    desk.refuses(1, "views views --out out", "clear.png");
    desk.write("views/broken.png", "not an image");
    desk.refuses(1, "views views --out out", "broken.png");
}

#[test]
fn a_view_model_says_what_does_not_suit_it() {
    let desk = desk_with_views();
    desk.ok("views views --classes 3 --out out");
    desk.says("classify out/model.objdisc views --up z --out seen", "--up has no effect");
    desk.write("rooms/0.xyz", "1 2 3\n");
    for input in ["rooms", "rooms/0.xyz"] {
        desk.refuses(
            1,
            &format!("classify out/model.objdisc {input} --out seen"),
            "model of views",
        );
    }
}

#[test]
fn the_report_names_the_distance_that_a_baseline_used() {
    let desk = desk_with_views();
    for (method, distance) in [("kmeans", "L2"), ("hierarchy", "L1")] {
        desk.ok(&format!("views views --paper --method {method} --out out"));
        assert!(desk.text("out/report.html").contains(&format!("Distance</th><td>{distance}<")));
    }
}
