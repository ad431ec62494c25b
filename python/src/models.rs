//! What the models of scans and of views have in common.

/// For a class that wraps an `Arc` of a library's model.
macro_rules! model_methods {
    ($class:ident, $model:ty) => {
        #[pymethods]
        impl $class {
            /// The name of each class, or `None` for one that has none.
            #[getter]
            fn names(&self) -> Vec<Option<String>> {
                $crate::results::names(self.0.catalogue())
            }

            /// Names a class. An empty name takes its name away.
            fn set_name(&mut self, class_id: usize, name: &str) -> PyResult<()> {
                Arc::make_mut(&mut self.0)
                    .catalogue_mut()
                    .set_name(objdisc::ClassId(class_id), name)
                    .map_err($crate::errors::raised)
            }

            /// Writes the model whole, or leaves the file as it was.
            fn save(&self, py: Python<'_>, path: std::path::PathBuf) -> PyResult<()> {
                $crate::jobs::run_borrowing(py, |_| Ok(self.0.save(path)?))
            }

            /// Reads a saved model of this kind. The classes of a saved map are a `Model`.
            #[staticmethod]
            fn load(py: Python<'_>, path: std::path::PathBuf) -> PyResult<Self> {
                $crate::jobs::run(py, |_| Ok(Self(Arc::new(<$model>::load(path)?))))
            }

            fn __repr__(&self) -> String {
                format!(
                    "<objdisc.{} of {} classes>",
                    stringify!($class),
                    self.0.catalogue().classes()
                )
            }

            fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<$crate::pickling::Reduced<'py>> {
                $crate::pickling::as_file::<Self>(py, |path| self.0.save(path))
            }

            #[staticmethod]
            fn _from_bytes(py: Python<'_>, bytes: &[u8]) -> PyResult<Self> {
                Ok(Self(Arc::new($crate::pickling::from_file(py, bytes, |path| {
                    <$model>::load(path)
                })?)))
            }
        }
    };
}
pub(crate) use model_methods;
