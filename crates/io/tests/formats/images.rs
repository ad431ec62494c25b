use image::{GrayImage, ImageFormat, Luma, Rgb, RgbImage, Rgba, RgbaImage};
use objdisc_geometry::Grid;
use objdisc_io::{read, read_view, read_with};

use crate::common::{depth_png, encode, with_camera};
use crate::{Folder, assert_says};

fn color_png(width: u32, height: u32) -> Vec<u8> {
    encode(RgbImage::from_fn(width, height, |x, y| Rgb([x as u8, y as u8, 9])), ImageFormat::Png)
}

fn left_half_png(width: u32, height: u32) -> Vec<u8> {
    let mask = GrayImage::from_fn(width, height, |x, _| Luma([u8::from(x < width / 2)]));
    encode(mask, ImageFormat::Png)
}

#[test]
fn a_depth_image_is_an_organized_cloud_with_no_range_limit() {
    let folder = Folder::new();
    let path = folder
        .save("depth.png", depth_png(2, 2, |x, y| [0, 500, 1000, 65_500][(y * 2 + x) as usize]));
    let mut options = with_camera();
    options.camera.as_mut().unwrap().color = Some(folder.save("color.png", color_png(2, 2)));
    let cloud = read_with(path, &options).unwrap().cloud;
    assert!(cloud.points()[0][2].is_nan());
    assert_eq!(cloud.points()[1..], [[0.25, -0.25, 1.0], [-0.5, 0.0, 2.0], [32.75, 0.0, 131.0]]);
    assert_eq!(cloud.colors().unwrap()[2], [0, 1, 9]);
    assert_eq!(cloud.grid(), Some(Grid { width: 2, height: 2 }));
}

#[test]
fn nothing_is_assumed_about_a_depth_image() {
    let folder = Folder::new();
    let path = folder.save("depth.png", depth_png(2, 2, |_, _| 1));
    assert_says(read(&path), "depth.png: a depth image needs the camera's intrinsics");
    let shallow = folder.save("shallow.png", left_half_png(2, 2));
    assert_says(
        read_with(shallow, &with_camera()),
        "needs one channel of 16 bits, but this has 1 of 8",
    );

    let changed = |change: &dyn Fn(&mut objdisc_io::DepthCamera)| {
        let mut options = with_camera();
        change(options.camera.as_mut().unwrap());
        read_with(&path, &options)
    };
    assert_says(changed(&|camera| camera.units_per_metre = 0.0), "the depth scale is 0");
    assert_says(changed(&|camera| camera.intrinsics.fx = f64::NAN), "fx is NaN");
    let wide = folder.save("wide.png", color_png(3, 2));
    assert_says(
        changed(&|camera| camera.color = Some(wide.clone())),
        "wide.png: the image has 3 x 2",
    );
}

#[test]
fn alpha_is_the_mask_unless_it_hides_nothing() {
    let folder = Folder::new();
    for (alphas, mask) in [([0, 200], Some(&[false, true][..])), ([255, 255], None)] {
        let image = RgbaImage::from_fn(2, 1, |x, _| Rgba([1, 2, 3, alphas[x as usize]]));
        let view = read_view(folder.save("a.png", encode(image, ImageFormat::Png))).unwrap();
        assert_eq!((view.mask(), view.colors()), (mask, Some(&[[1, 2, 3]; 2][..])));
    }
}

#[test]
fn a_crop_takes_whichever_companions_exist() {
    let folder = Folder::new();
    let path = folder.save("apple/apple_1/apple_1_1_1_crop.png", color_png(4, 2));
    let beside = |suffix: &str, bytes: &[u8]| {
        folder.save(&format!("apple/apple_1/apple_1_1_1_{suffix}"), bytes)
    };
    let view = read_view(&path).unwrap();
    assert!(view.depth().is_none() && view.mask().is_none());

    let depth = beside("depthcrop.png", &depth_png(4, 2, |_, _| 5703));
    assert_eq!(read_view(&path).unwrap().depth().unwrap().intrinsics.cx, 1.0);
    assert!(read_view(depth).unwrap().colors().is_none());

    beside("loc.txt", b"330,220\r\n");
    beside("maskcrop.png", &left_half_png(4, 2));
    let cloud = read_view(&path).unwrap().cloud().unwrap();
    let [x, y, z] = cloud.points()[5];
    assert!((x - 0.11).abs() < 1e-6 && (y + 0.19).abs() < 1e-6 && z == 5.703);
    assert!(cloud.points()[6][0].is_nan());

    beside("loc.txt", b"here");
    assert_says(read_view(&path), "_loc.txt, line 1: 'here' is not the crop's corner");
    beside("maskcrop.png", &left_half_png(2, 2));
    assert_says(read_view(&path), "_maskcrop.png: the image has 2 x 2 pixels");
}

#[test]
fn a_whole_frame_takes_its_companions_too() {
    let folder = Folder::new();
    folder.save("cap_1_1_1_depth.png", depth_png(640, 480, |_, _| 700));
    folder.save("cap_1_1_1_mask.png", left_half_png(640, 480));
    let view = read_view(folder.save("cap_1_1_1.png", color_png(640, 480))).unwrap();
    assert_eq!(view.cloud().unwrap().points()[239 * 640 + 319], [0.0, 0.0, 0.7]);
    assert!(!view.mask().unwrap()[320]);
}

#[test]
fn a_cut_or_boasting_image_is_named() {
    let folder = Folder::new();
    let noise = RgbImage::from_fn(64, 64, |x, y| Rgb([(x * y * 37) as u8; 3]));
    for (name, format) in [("a.png", ImageFormat::Png), ("a.jpg", ImageFormat::Jpeg)] {
        let bytes = encode(noise.clone(), format);
        assert_eq!(read_view(folder.save(name, &bytes)).unwrap().grid().width, 64);
        assert_says(read_view(folder.save(name, &bytes[..bytes.len() * 3 / 4])), "cut short");
    }
    assert_says(read_view(folder.save("a.png", "text")), "a.png, byte 0: this is neither");

    let mut jpeg = encode(RgbImage::new(8, 8), ImageFormat::Jpeg);
    let size = jpeg.windows(2).position(|marker| marker == b"\xFF\xC0").unwrap() + 5;
    for (high_byte, words) in [(0x3F, "are accepted"), (0x20, "too short for")] {
        jpeg[size..size + 4].copy_from_slice(&[high_byte, 0, high_byte, 0]);
        assert_says(read_view(folder.save("a.jpg", &jpeg)), words);
    }
}

#[test]
fn the_greatest_depth_is_no_reading_and_a_negative_focal_length_mirrors() {
    let image = depth_png(2, 1, |x, _| [u16::MAX, 1000][x as usize]);
    let mut options = with_camera();
    options.camera.as_mut().unwrap().intrinsics.fy = -4.0;
    let cloud = objdisc_io::read_bytes("a.png", &image, &options).unwrap().cloud;
    assert!(cloud.points()[0][2].is_nan());
    assert_eq!(cloud.points()[1], [0.5, 0.5, 2.0]);
}
