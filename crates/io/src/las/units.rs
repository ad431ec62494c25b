//! The units of a LAS file, from its coordinate system as WKT or as GeoTIFF keys.

use super::header::{Header, RecordId};

const WKT: RecordId = ("LASF_Projection", 2112);
const GEO_KEYS: RecordId = ("LASF_Projection", 34735);

const MODEL_TYPE: u16 = 1024;
const PROJECTED_SYSTEM: u16 = 3072;
const LINEAR_UNIT: u16 = 3076;
const VERTICAL_SYSTEM: u16 = 4096;
const VERTICAL_UNIT: u16 = 4099;

const FOOT: f64 = 0.3048;
const SURVEY_FOOT: f64 = 1200.0 / 3937.0;

/// What x and y are.
#[derive(Clone, Copy)]
pub(super) enum Units {
    Unknown,
    Degrees,
    /// Places on a map, with z up. Where known, the metres in a unit of x and y, and of z.
    Projected {
        horizontal: Option<f64>,
        vertical: Option<f64>,
    },
}

impl Units {
    pub fn of(header: &Header) -> Self {
        let wkt = header.record(WKT).map(|text| of_wkt(&String::from_utf8_lossy(text)));
        match (wkt, header.record(GEO_KEYS).map(of_geo_keys)) {
            (Some(Self::Unknown | Self::Projected { vertical: None, .. }), Some(keys))
                if keys.z_unit().is_some() =>
            {
                keys
            }
            (Some(Self::Unknown) | None, keys) => keys.unwrap_or(Self::Unknown),
            (Some(units), _) => units,
        }
    }

    /// The unit of z in that of x and y, if they differ by more than the two kinds of foot do.
    pub fn z_unit(self) -> Option<f64> {
        let Self::Projected { horizontal, vertical } = self else { return None };
        Some(vertical? / horizontal?)
            .filter(|ratio| ratio.is_normal() && (ratio - 1.0).abs() > 1e-3)
    }
}

fn of_wkt(text: &str) -> Units {
    let text = text.to_ascii_uppercase();
    let start_of = |keywords: &[&str]| keywords.iter().filter_map(|it| text.find(it)).min();
    let end = start_of(&["VERT_CS[", "VERTCS[", "VERTCRS[", "VERTICALCRS["]).unwrap_or(text.len());
    let (plane, height) = text.split_at(end);
    if start_of(&["PROJCS[", "PROJCRS[", "PROJECTEDCRS["]).is_some() {
        // The projection's own unit follows those of its datum and parameters.
        let horizontal = plane.rsplit_once("UNIT[").and_then(|(_, unit)| wkt_metres(unit));
        let vertical = height.split_once("UNIT[").and_then(|(_, unit)| wkt_metres(unit));
        Units::Projected { horizontal, vertical }
    } else if start_of(&["GEOGCS[", "GEOGCRS[", "CS[ELLIPSOIDAL"]).is_some() {
        Units::Degrees
    } else {
        Units::Unknown
    }
}

/// The length of a unit that is given as `"name",metres`.
fn wkt_metres(unit: &str) -> Option<f64> {
    let mut parts = unit.split([',', ']']);
    let (name, metres) = (parts.next()?, parts.next()?.trim().parse::<f64>().ok()?);
    // Some writers give every unit the length 1.
    let is_foot = name.contains("FOOT") || name.contains("FEET");
    Some(if is_foot && metres == 1.0 { FOOT } else { metres }).filter(|&metres| metres > 0.0)
}

/// Each key is four numbers: its name, where its value is kept, a count, and the value.
fn of_geo_keys(directory: &[u8]) -> Units {
    let numbers: Vec<_> =
        directory.as_chunks().0.iter().map(|&it| u16::from_le_bytes(it)).collect();
    let keys = numbers.as_chunks::<4>().0.iter().skip(1);
    let value = |name| keys.clone().find(|key| key[..2] == [name, 0]).map(|key| key[3]);
    let unit = |name| match value(name)? {
        9001 => Some(1.0),
        9002 => Some(FOOT),
        9003 => Some(SURVEY_FOOT),
        _ => None,
    };
    match (value(MODEL_TYPE), value(PROJECTED_SYSTEM)) {
        (Some(2), None) => Units::Degrees,
        (Some(1), _) | (_, Some(_)) => Units::Projected {
            horizontal: unit(LINEAR_UNIT).or_else(|| epsg_metres(value(PROJECTED_SYSTEM)?)),
            vertical: unit(VERTICAL_UNIT).or_else(|| epsg_metres(value(VERTICAL_SYSTEM)?)),
        },
        _ => Units::Unknown,
    }
}

/// The unit of the commonest systems, for a file that names its system but not the unit.
fn epsg_metres(code: u16) -> Option<f64> {
    match code {
        // UTM on NAD83(2011), ETRS89, NAD83 and WGS 84, and heights above NAVD88 and EGM.
        6328..=6348 | 25828..=25838 | 26901..=26923 | 32601..=32660 | 32701..=32760 => Some(1.0),
        3855 | 5703 | 5773 => Some(1.0),
        // Heights above NGVD29 and NAVD88.
        5702 | 6360 => Some(SURVEY_FOOT),
        8228 => Some(FOOT),
        _ => None,
    }
}
