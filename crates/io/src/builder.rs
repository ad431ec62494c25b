//! The one decoder behind every format: from named fields in records or rows to a cloud.

use objdisc_geometry::{Cloud, Rgb};

use crate::CloudFile;
use crate::colors::{CHANNEL_NAMES, Encoding};
use crate::error::{Fault, quote, refuse};
use crate::limits::check_points;
use crate::scalar::{ByteOrder, Scalar, Sink};
use crate::source::{BLOCK_BYTES, Source};

/// The name of bytes that mean nothing.
pub(crate) const PADDING: &str = "_";

/// From here on, `f32` has steps of 0.008 or more.
const COARSE: f64 = 65_536.0;

/// What sensors and programs call the strength of a return, the most usual first.
const INTENSITY_NAMES: [&str; 7] =
    ["intensity", "scalar_intensity", "reflectivity", "reflectance", "remission", "signal", "i"];

/// A number that each point has.
#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub name: String,
    pub scalar: Scalar,
    /// Its byte offset in a binary record, or its column in a row of text.
    pub at: usize,
}

/// What a field means to the cloud.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Coordinate(usize),
    PackedColor,
    Channel(usize),
    Intensity,
    Kept(usize),
}

/// A field that the cloud needs.
#[derive(Clone, Copy)]
pub(crate) struct Pick {
    role: Role,
    pub scalar: Scalar,
    pub at: usize,
}

/// A cloud in the making. Of each pair of vectors at most one is used, as the fields' types demand.
#[derive(Default)]
pub(crate) struct Builder {
    picks: Vec<Pick>,
    names: Vec<String>,
    len: usize,
    singles: Option<Vec<[f32; 3]>>,
    pub doubles: Option<Vec<[f64; 3]>>,
    colors: Option<Vec<Rgb>>,
    /// Colours whose range is known only when the whole file has been seen.
    pub channels: Option<Vec<[f32; 3]>>,
    encoding: Encoding,
    intensities: Option<Vec<f32>>,
    kept: Vec<Vec<f64>>,
}

impl Builder {
    /// Finds the coordinates, any colour or intensity and the fields in `keep`, by name in any case.
    pub fn new(fields: &[Field], keep: &[String]) -> Result<Self, Fault> {
        let names = fields.iter().map(|field| field.name.clone()).filter(|name| name != PADDING);
        let mut builder = Self { names: names.collect(), ..Self::default() };
        let find = |name: &str| fields.iter().find(|field| field.name.eq_ignore_ascii_case(name));
        let coordinates = ["x", "y", "z"].into_iter().zip((0..).map(Role::Coordinate));
        let kept = keep.iter().map(String::as_str).zip((0..).map(Role::Kept));
        for (name, role) in coordinates.chain(kept) {
            let Some(field) = find(name) else {
                refuse!("there is no field '{name}' among {}", quote(builder.names.join(" ")));
            };
            builder.pick(role, field);
        }
        builder.kept = vec![Vec::new(); keep.len()];
        if builder.picks[..3].iter().all(|pick| pick.scalar == Scalar::F32) {
            builder.singles = Some(Vec::new());
        } else {
            builder.doubles = Some(Vec::new());
        }

        if let Some(field) = INTENSITY_NAMES.into_iter().find_map(find) {
            builder.pick(Role::Intensity, field);
            builder.intensities = Some(Vec::new());
        }

        let mut packed = ["rgb", "rgba"].into_iter().filter_map(find);
        let mut separate = CHANNEL_NAMES
            .iter()
            .filter_map(|[red, green, blue]| Some([find(red)?, find(green)?, find(blue)?]));
        if let Some(field) = packed.find(|field| field.scalar.size() == 4) {
            builder.pick(Role::PackedColor, field);
            builder.colors = Some(Vec::new());
        } else if let Some(channels) = separate.next() {
            (0..3).for_each(|index| builder.pick(Role::Channel(index), channels[index]));
            if channels.iter().all(|field| field.scalar == Scalar::U8) {
                builder.colors = Some(Vec::new());
            } else {
                builder.channels = Some(Vec::new());
                builder.encoding = Encoding::of(&channels[0].name, channels[0].scalar);
            }
        }
        Ok(builder)
    }

    fn pick(&mut self, role: Role, field: &Field) {
        self.picks.push(Pick { role, scalar: field.scalar, at: field.at });
    }

    /// The fields that are needed, in the order of their place in a record.
    pub fn picks(&self) -> Vec<Pick> {
        let mut picks = self.picks.clone();
        picks.sort_by_key(|pick| pick.at);
        picks
    }

    /// The columns of text that are needed, ascending.
    pub fn columns(&self) -> Vec<usize> {
        let mut columns: Vec<_> = self.picks().iter().map(|pick| pick.at).collect();
        columns.dedup();
        columns
    }

    /// Sets memory aside for `count` more points, which the file's size must justify.
    pub fn reserve(&mut self, count: usize) -> Result<(), Fault> {
        check_points(self.len as u64 + count as u64)?;
        let reserved = self.singles.iter_mut().all(|values| values.try_reserve(count).is_ok())
            && self.doubles.iter_mut().all(|values| values.try_reserve(count).is_ok())
            && self.colors.iter_mut().all(|values| values.try_reserve(count).is_ok())
            && self.channels.iter_mut().all(|values| values.try_reserve(count).is_ok())
            && self.intensities.iter_mut().all(|values| values.try_reserve(count).is_ok())
            && self.kept.iter_mut().all(|values| values.try_reserve(count).is_ok());
        if !reserved {
            refuse!("there is not enough memory for {} points", self.len + count);
        }
        Ok(())
    }

    /// Makes sure that the points up to `len` exist.
    fn grow_to(&mut self, len: usize) -> Result<(), Fault> {
        if len > self.len {
            self.reserve(len - self.len)?;
            self.singles.iter_mut().for_each(|values| values.resize(len, [0.0; 3]));
            self.doubles.iter_mut().for_each(|values| values.resize(len, [0.0; 3]));
            self.colors.iter_mut().for_each(|values| values.resize(len, [0; 3]));
            self.channels.iter_mut().for_each(|values| values.resize(len, [0.0; 3]));
            self.intensities.iter_mut().for_each(|values| values.resize(len, 0.0));
            self.kept.iter_mut().for_each(|values| values.resize(len, 0.0));
            self.len = len;
        }
        Ok(())
    }

    /// Decodes one field of the points from `first` on, which lies at `pick.at` in each record.
    pub fn set_field(
        &mut self,
        pick: Pick,
        first: usize,
        records: &[u8],
        stride: usize,
        order: ByteOrder,
    ) -> Result<(), Fault> {
        self.grow_to(first + records.len() / stride)?;
        // A packed colour is its bits. As a float it may be a NaN, whose bits would not survive.
        let scalar = if pick.role == Role::PackedColor { Scalar::U32 } else { pick.scalar };
        let slot = Slot { builder: self, role: pick.role, first };
        scalar.decode_column(records, stride, pick.at, order, slot);
        Ok(())
    }

    /// Appends a point for each record of `stride` bytes. Every field must lie within a record.
    pub fn push_records(
        &mut self,
        records: &[u8],
        stride: usize,
        order: ByteOrder,
    ) -> Result<(), Fault> {
        for block in records.chunks(records_per_block(stride) * stride) {
            let first = self.len;
            for index in 0..self.picks.len() {
                self.set_field(self.picks[index], first, block, stride, order)?;
            }
        }
        Ok(())
    }

    /// Appends the next `count` records of a file.
    pub fn read_records(
        &mut self,
        source: &mut Source,
        mut count: usize,
        stride: usize,
        order: ByteOrder,
    ) -> Result<(), Fault> {
        source.expect(count, stride)?;
        self.reserve(count)?;
        while count > 0 {
            let records = count.min(records_per_block(stride));
            self.push_records(source.take(records * stride)?, stride, order)?;
            count -= records;
        }
        Ok(())
    }

    /// Appends a point for each row of `values`, which holds the numbers in `columns`.
    pub fn push_rows(&mut self, values: &[f64], columns: &[usize]) -> Result<(), Fault> {
        let first = self.len;
        let column = |at: usize| {
            let position = columns.partition_point(|&column| column < at);
            values.chunks_exact(columns.len()).map(move |row| row[position])
        };
        // Text that is declared `f32` may still spell out map coordinates in full.
        let loses = |value: f64| value.abs() >= COARSE && f64::from(value as f32) != value;
        if self.singles.is_some() && self.picks[..3].iter().any(|pick| column(pick.at).any(loses)) {
            let singles = self.singles.take().into_iter().flatten();
            self.doubles = Some(singles.map(|point| point.map(f64::from)).collect());
        }
        self.grow_to(first + values.len() / columns.len())?;
        for index in 0..self.picks.len() {
            let Pick { role, scalar, at } = self.picks[index];

            let slot = Slot { builder: self, role, first };
            if role == Role::PackedColor && scalar.is_float() {
                slot.accept(column(at).map(|value| f64::from((value as f32).to_bits())));
            } else {
                slot.accept(column(at));
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<CloudFile, Fault> {
        let cloud = match (self.singles, self.doubles) {
            (Some(singles), _) => Cloud::from(singles),
            (None, doubles) => Cloud::from(doubles.unwrap_or_default()),
        };
        let cloud = match self.colors.or(self.channels.map(|wide| self.encoding.to_bytes(&wide))) {
            Some(colors) => cloud.with_colors(colors)?,
            None => cloud,
        };
        // LAS and KITTI's layout have the field even if the sensor measured nothing.
        let is_measured = |values: &Vec<f32>| values.iter().any(|value| value.abs() > 0.0);
        let cloud = match self.intensities.filter(is_measured) {
            Some(intensities) => cloud.with_intensities(intensities)?,
            None => cloud,
        };
        Ok(CloudFile { cloud, fields: self.names, kept: self.kept })
    }
}

pub(crate) fn records_per_block(stride: usize) -> usize {
    (BLOCK_BYTES / stride).max(1)
}

/// Where one field of the points from `first` on is stored.
struct Slot<'a> {
    builder: &'a mut Builder,
    role: Role,
    first: usize,
}

impl Sink for Slot<'_> {
    #[inline]
    fn accept(self, values: impl Iterator<Item = f64>) {
        let Self { builder, role, first } = self;
        match (role, builder) {
            (Role::Coordinate(axis), Builder { singles: Some(points), .. })
            | (Role::Channel(axis), Builder { channels: Some(points), .. }) => {
                store(&mut points[first..], values, |point, value| point[axis] = value as f32);
            }
            (Role::Coordinate(axis), Builder { doubles: Some(points), .. }) => {
                store(&mut points[first..], values, |point, value| point[axis] = value);
            }
            (Role::Channel(index), Builder { colors: Some(colors), .. }) => {
                store(&mut colors[first..], values, |color, value| color[index] = value as u8);
            }
            (Role::PackedColor, Builder { colors: Some(colors), .. }) => {
                store(&mut colors[first..], values, |color, value| {
                    let [blue, green, red, ..] = (value as i64).to_le_bytes();
                    *color = [red, green, blue];
                });
            }
            (Role::Intensity, Builder { intensities: Some(all), .. }) => {
                store(&mut all[first..], values, |intensity, value| *intensity = value as f32);
            }
            (Role::Kept(index), Builder { kept, .. }) => {
                store(&mut kept[index][first..], values, |kept, value| *kept = value);
            }
            _ => {}
        }
    }
}

#[inline]
fn store<T>(items: &mut [T], values: impl Iterator<Item = f64>, set: impl Fn(&mut T, f64)) {
    items.iter_mut().zip(values).for_each(|(item, value)| set(item, value));
}
