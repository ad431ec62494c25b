use std::borrow::Cow;

/// `f32`, `f64`, or a reference to one.
pub trait Number: Copy {
    /// The value itself.
    fn to_f64(&self) -> f64;

    /// The values as `f32`, which are copied only if they must be.
    fn narrowed(values: &[Self]) -> Cow<'_, [f32]> {
        values.iter().map(|value| value.to_f64() as f32).collect()
    }
}

impl Number for f32 {
    fn to_f64(&self) -> f64 {
        (*self).into()
    }

    fn narrowed(values: &[Self]) -> Cow<'_, [f32]> {
        Cow::Borrowed(values)
    }
}

impl Number for f64 {
    fn to_f64(&self) -> f64 {
        *self
    }
}

impl<T: Number> Number for &T {
    fn to_f64(&self) -> f64 {
        (**self).to_f64()
    }
}
